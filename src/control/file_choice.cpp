#include "control/file_choice.h"

#include <algorithm>
#include <cstdlib>
#include <tuple>
#include <utility>

#include "core/fail.h"
#include "core/files.h"
#include "core/text.h"

namespace easel::control {
namespace {

fs::path with_home(const std::string& text) {
    const char* const home = std::getenv("HOME");
    return home != nullptr && (text == "~" || text.starts_with("~/")) ? home + text.substr(1) : text;
}

}  // namespace

std::vector<std::string> openable_extensions() {
    return {".cu",  ".cuh", ".cl",  ".toml", ".npy", ".npz", ".nrrd", ".nhdr", ".tif", ".tiff", ".raw",  ".vol",
            ".bin", ".csv", ".tsv", ".mtx",  ".exr", ".png", ".jpg",  ".jpeg", ".bmp", ".tga",  ".webp", ".pbm",
            ".pgm", ".ppm", ".pnm", ".gif",  ".mp4", ".mov", ".mkv",  ".webm", ".avi", ".gz",   ".bz2"};
}

FileChoice::FileChoice(FileRequest request, const fs::path& folder) : request_(std::move(request)) {
    if (std::error_code ignored; !enter(folder)) enter(fs::current_path(ignored));
}

bool FileChoice::has_extension(const fs::path& file) const {
    return request_.extensions.empty() ||
           std::ranges::count(request_.extensions, lowercase(file.extension().string())) > 0;
}

bool FileChoice::enter(const fs::path& folder) {
    std::vector<Entry> entries;
    std::error_code failure;
    for (fs::directory_iterator each(folder, failure); !failure && each != fs::directory_iterator();
         each.increment(failure)) {
        std::error_code unknown;
        Entry entry{each->path().filename(), each->is_directory(unknown)};
        if (!lists_all_ && (entry.name.starts_with('.') || !(entry.is_folder || has_extension(entry.name)))) continue;
        if (const std::uintmax_t size = entry.is_folder ? 0 : each->file_size(unknown); !unknown)
            entry.size_bytes = size;
        entries.push_back(std::move(entry));
    }
    const fs::path full = failure ? folder : fs::canonical(folder, failure);
    objection_ = failure ? fmt::format("cannot list {}: {}", folder.string(), failure.message()) : "";
    if (failure) return false;
    std::ranges::sort(entries, {},
                      [](const Entry& entry) { return std::tuple(!entry.is_folder, lowercase(entry.name)); });
    entries_ = std::move(entries);
    folder_ = full;
    return true;
}

void FileChoice::list_all(bool all) {
    lists_all_ = all;
    enter(folder_);
}

FileChoice::Step FileChoice::submit(const std::string& text) {
    to_replace_.clear();
    objection_ = trim(text).empty() ? "Choose a file, or type its name." : "";
    if (!objection_.empty()) return Step::refused;
    const fs::path path = (folder_ / with_home(text)).lexically_normal();
    if (std::error_code ignored; fs::is_directory(path, ignored) || !path.has_filename())
        return enter(path) ? Step::entered_folder : Step::refused;
    if (request_.purpose == FileRequest::Purpose::save) return choose_to_save(path);
    // Whether it can be read is for its reader to say, as a name may stand for part of a file, or for many.
    chosen_ = path;
    return Step::chosen;
}

FileChoice::Step FileChoice::choose_to_save(fs::path file) {
    if (!has_extension(file)) file += request_.extensions[0];
    try {
        check_writable(file);
    } catch (const Error& error) {
        objection_ = error.what();
        return Step::refused;
    }
    std::error_code ignored;
    const bool is_taken = fs::exists(file, ignored);
    (is_taken ? to_replace_ : chosen_) = std::move(file);
    return is_taken ? Step::asks : Step::chosen;
}

void FileChoice::replace() { chosen_ = std::exchange(to_replace_, {}); }

std::optional<std::string> FileChoice::carry_out() {
    if (chosen_.empty()) return std::nullopt;
    try {
        return request_.act(std::exchange(chosen_, {}));
    } catch (const std::runtime_error& error) {
        objection_ = error.what();
        return std::nullopt;
    }
}

}  // namespace easel::control
