#include "compile/cache.h"

#include <algorithm>
#include <charconv>

#include "core/fail.h"
#include "core/hash.h"

namespace easel::compile {

std::string_view compiling_code_hash() { return EASEL_COMPILING_CODE_HASH; }

// An entry is the hash of its body, then the body: for each part its length, a newline and its bytes.
constexpr std::size_t checksum_length = 32;

std::optional<std::vector<std::string>> Cache::find(std::string_view key) const {
    const fs::path path = folder_ / hash_hex(key);
    std::string entry;
    try {
        entry = read_file(path, limit_bytes_);
    } catch (const Error&) {
        return std::nullopt;
    }
    std::string_view body = std::string_view(entry).substr(std::min(checksum_length, entry.size()));
    if (!entry.starts_with(hash_hex(body))) return std::nullopt;
    std::vector<std::string> parts;
    while (!body.empty()) {
        std::size_t length = 0;
        const char* newline = std::from_chars(body.begin(), body.end(), length).ptr;
        if (length >= static_cast<std::size_t>(body.end() - newline)) return std::nullopt;
        parts.emplace_back(newline + 1, length);
        body = {newline + 1 + length, body.end()};
    }
    std::error_code ignored;
    fs::last_write_time(path, fs::file_time_type::clock::now(), ignored);
    return parts;
}

void Cache::store(std::string_view key, const std::vector<std::string>& parts) const {
    std::string body;
    for (const std::string& part : parts) body.append(std::to_string(part.size())).append("\n").append(part);
    try {
        fs::create_directories(folder_);
        write_file(folder_ / hash_hex(key), hash_hex(body) + body);
        evict();
    } catch (const std::runtime_error&) {
        // A full or read-only disk costs a compile next time, and nothing else.
        return;
    }
}

void Cache::evict() const {
    struct Entry {
        fs::path path;
        fs::file_time_type used;
        std::size_t size;
    };
    std::vector<Entry> entries;
    for (const fs::directory_entry& file : fs::directory_iterator(folder_)) {
        // Another process may be evicting too.
        std::error_code gone;
        Entry entry{file.path(), file.last_write_time(gone), file.file_size(gone)};
        if (!gone) entries.push_back(std::move(entry));
    }
    std::ranges::sort(entries, std::greater{}, &Entry::used);
    std::size_t total = 0;
    for (const Entry& entry : entries) {
        std::error_code ignored;
        total += entry.size;
        if (total > limit_bytes_) fs::remove(entry.path, ignored);
    }
}

}  // namespace easel::compile
