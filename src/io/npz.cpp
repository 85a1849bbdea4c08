#include "io/npz.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>

#include "core/pending_file.h"
#include "core/text.h"
#include "io/npy.h"
#include "io/zip_archive.h"

namespace easel::io {
namespace {

constexpr std::string_view npy_extension = ".npy";

/// `header` and the array are read when the archive is closed.
bool add_array(zip_t* archive, const NamedArray& named, const std::string& header) {
    const auto fragment = [](const void* data, std::size_t size) {
        return zip_buffer_fragment_t{static_cast<zip_uint8_t*>(const_cast<void*>(data)), size};
    };
    const std::array fragments{fragment(header.data(), header.size()),
                               fragment(named.array.bytes.data(), named.array.bytes.size())};
    zip_source_t* source = zip_source_buffer_fragment(archive, fragments.data(), fragments.size(), 0);
    if (source == nullptr) return false;
    const std::string member = named.name + std::string(npy_extension);
    const zip_int64_t index = zip_file_add(archive, member.c_str(), source, ZIP_FL_ENC_UTF_8);
    if (index < 0) {
        zip_source_free(source);
        return false;
    }
    // With a fixed date, equal arrays make equal files.
    constexpr zip_uint16_t first_of_january_1980 = 1U << 5U | 1U;
    return zip_set_file_compression(archive, index, ZIP_CM_STORE, 0) == 0 &&
           zip_file_set_dostime(archive, index, 0, first_of_january_1980, 0) == 0;
}

/// Waits until a file or a folder is on the disk. Returns 0, or the `errno` of a failure.
int flush_to_disk(const fs::path& path) {
    const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return errno;
    // EINVAL is from a file system that has no such operation.
    const int cause = fsync(descriptor) == 0 || errno == EINVAL ? 0 : errno;
    close(descriptor);
    return cause;
}

NpyDescription describe_member(const ZipArchive& archive, const std::string& name) {
    return describe_npy({.name = fmt::format("{}:{}", archive.name(), name),
                         .bytes = archive.start_of(member_of(archive, name), longest_npy_header)});
}

}  // namespace

void write_npz(const fs::path& path, std::span<const NamedArray> arrays) {
    const auto refuse = [&](std::string_view cause) { fail("cannot write {}: {}", shown_path(path), cause); };
    if (arrays.empty()) refuse("there is no array to save");
    PendingFile pending(path);
    // libzip seeks, and would replace a device rather than write to it.
    if (pending.draft() == path) refuse("it is not a regular file");

    std::vector<std::string> headers;
    for (const NamedArray& named : arrays) {
        if (std::ranges::count(arrays, named.name, &NamedArray::name) > 1)
            refuse(fmt::format("two arrays are named \"{}\"", named.name));
        headers.push_back(npy_header(named.array.layout));
    }
    int code = 0;
    std::unique_ptr<zip_t, decltype(&zip_discard)> archive(
        zip_open(pending.draft().c_str(), ZIP_CREATE | ZIP_EXCL, &code), zip_discard);
    if (!archive) refuse(zip_error_text(code));
    for (std::size_t i = 0; i < arrays.size(); ++i) {
        if (!add_array(archive.get(), arrays[i], headers[i])) refuse(zip_strerror(archive.get()));
    }
    if (zip_close(archive.get()) != 0) refuse(zip_strerror(archive.get()));
    std::ignore = archive.release();  // Closing it has freed it.

    if (const int cause = flush_to_disk(pending.draft()); cause != 0) refuse(std::strerror(cause));
    const fs::path folder = fs::absolute(pending.draft()).parent_path();
    pending.publish();
    // If the new name is lost, the earlier file is still whole.
    std::ignore = flush_to_disk(folder);
}

std::vector<std::string> array_names(const ZipArchive& archive) {
    std::vector<std::string> names;
    for (const std::string& member : archive.members()) {
        if (member.ends_with(npy_extension)) names.push_back(member.substr(0, member.size() - npy_extension.size()));
    }
    return names;
}

std::string member_of(const ZipArchive& archive, const std::string& name) {
    const std::vector<std::string> names = array_names(archive);
    if (std::ranges::count(names, name) == 0)
        fail("{}: it has no array \"{}\"; {}", archive.name(), name, suggest(name, names));
    return name + std::string(npy_extension);
}

Npz::Npz(const fs::path& path) : archive_(std::make_shared<const ZipArchive>(path)) {}

std::vector<std::string> Npz::names() const { return array_names(*archive_); }

HostArray Npz::read(const std::string& name, const Layout& expected) const {
    const NpyDescription found = describe_member(*archive_, name);
    const NpyDescription wanted = describe_npy({.bytes = npy_header(expected)});
    if (found.text() != wanted.text())
        fail("{}: \"{}\" is {}, and should be {}", archive_->name(), name, found.text(), wanted.text());
    HostArray array(expected);
    archive_->read_rest(member_of(*archive_, name), found.header_bytes, array.bytes());
    return array;
}

std::string Npz::read_text(const std::string& name) const {
    constexpr std::size_t limit_bytes = std::size_t{64} << 20U;
    const NpyDescription found = describe_member(*archive_, name);
    if (found.type != "uint8" || found.shape.size() != 1)
        fail("{}: \"{}\" is {}, and should be text: uint8 with one axis", archive_->name(), name, found.text());
    if (found.shape[0] > limit_bytes)
        fail("{}: \"{}\" is {} bytes; the limit for text is {}", archive_->name(), name, found.shape[0], limit_bytes);
    std::string text(found.shape[0], '\0');
    archive_->read_rest(member_of(*archive_, name), found.header_bytes, std::as_writable_bytes(std::span(text)));
    return text;
}

}  // namespace easel::io
