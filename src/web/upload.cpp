#include "web/upload.h"

#include <fcntl.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "control/digits.h"
#include "core/text.h"
#include "easel/io.h"
#include "engine/data_file.h"
#include "io/data_name.h"
#include "io/video_index.h"
#include "source/preset.h"
#include "source/state_file.h"

namespace easel::web {
namespace {

constexpr std::size_t longest_name = 255;
constexpr const char* unfinished_folder = "unfinished";

bool is_toml(const fs::path& file) { return lowercase(file.extension().string()) == ".toml"; }

[[noreturn]] void refuse_code(const fs::path& file) {
    fail(
        "{} is code or a plugin's settings, and the server runs none that a browser sends. Copy it there, and name it "
        "on the command line",
        file.filename().string());
}

void check_name(const std::string& name) {
    const auto is_unfit = [](unsigned char c) { return c == '/' || c < ' '; };
    if (name.empty() || name == "." || name == ".." || name.size() > longest_name ||
        std::ranges::any_of(name, is_unfit))
        fail("an upload's name must be that of a file, with no folder or control character, in {} bytes at most",
             longest_name);
    if (!engine::is_data_file(name) && !is_toml(name)) refuse_code(name);
}

void check_room(const UploadRequest& request, const fs::path& uploads) {
    if (request.size_bytes == 0) fail("{} is empty", request.name);
    if (request.size_bytes > most_file_bytes) {
        fail("{} has {} bytes, which is over the {} that an upload may have. Copy it to the server with scp instead",
             request.name, request.size_bytes, control::bytes_text(most_file_bytes));
    }
    std::size_t bytes = request.size_bytes;
    std::size_t files = 1;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(uploads)) {
        bytes += entry.is_regular_file() ? entry.file_size() : 0;
        files += entry.is_regular_file() ? 1 : 0;
    }
    if (bytes > most_kept_bytes || files > most_kept_files) {
        fail("there is no room for {}: the server keeps {} of uploads at most, in {} files, until it is restarted",
             request.name, control::bytes_text(most_kept_bytes), most_kept_files);
    }
}

}  // namespace

Upload::Upload(UploadRequest request, const fs::path& uploads) : request_(std::move(request)), uploads_(uploads) {
    check_name(request_.name);
    fs::create_directories(uploads / unfinished_folder);
    check_room(request_, uploads);
    file_ = unused_path(uploads / unfinished_folder / "upload", "") / request_.name;
    fs::create_directory(file_.parent_path());
    descriptor_ = Descriptor(::open(file_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
    // With its whole length from the start, it counts against the limit for other uploads.
    if (descriptor_.get() >= 0 && ftruncate(descriptor_.get(), static_cast<off_t>(request_.size_bytes)) == 0) return;
    const int reason = errno;
    fs::remove_all(file_.parent_path());
    fail("the server cannot store {}: {}", request_.name, std::strerror(reason));
}

Upload::~Upload() {
    if (std::error_code ignored; !is_needed_) fs::remove_all(file_.parent_path(), ignored);
}

void Upload::remove_unfinished(const fs::path& uploads) {
    std::error_code ignored;
    fs::remove_all(uploads / unfinished_folder, ignored);
}

void Upload::append(std::string_view bytes) {
    if (bytes.size() > request_.size_bytes - received_bytes_)
        fail("{} is longer than the {} bytes that were announced", request_.name, request_.size_bytes);
    if (const int reason = write_all(descriptor_.get(), std::as_bytes(std::span(bytes))); reason != 0)
        fail("the server cannot store {}: {}", request_.name, std::strerror(reason));
    received_bytes_ += bytes.size();
}

std::string Upload::hand_over(control::Session& session, const control::Commands& commands) {
    using Use = UploadRequest::Use;
    if (request_.use == Use::preset) return session.load_preset(file_);
    if (request_.use == Use::state || source::is_state_file(file_)) {
        // It is offered again after a fault.
        std::string news = session.load_state(file_);
        is_needed_ = true;
        return news;
    }
    if (is_toml(file_) && !source::is_preset(read_file(file_))) refuse_code(file_);
    if (is_toml(file_)) return session.load_preset(file_);

    const auto& open_data = request_.use == Use::drop ? commands.drop_file : commands.open_file;
    if (!open_data) fail("{} is not a preset or a state, and this viewer opens no data files", request_.name);
    if (io::is_video(file_))
        fail("{} is a video, and the server starts no ffmpeg for a browser. Name it on the command line",
             request_.name);
    if (io::names_other_files(file_))
        fail("{} is a header whose data is in other files. Upload a .nrrd that holds its own data", request_.name);
    // The open plugin must not be given up for a file that cannot be shown. A raw one may need an input's settings.
    const std::string extension = lowercase(file_.extension().string());
    if (extension == ".npz" && io::Npz(file_).names().size() > 1)
        fail("{} holds several arrays, and a page can open only one. Save that one as a .npy", request_.name);
    if (request_.use == Use::open)
        std::ignore = engine::open_data_file(file_, {});
    else if (!is_one_of(extension, {".raw", ".bin", ".vol"}))
        std::ignore = read_array(file_);
    std::string news = open_data(session, file_);
    is_needed_ = true;
    return news;
}

std::string Upload::open(control::Session& session, const control::Commands& commands) {
    const fs::path folder = unused_path(uploads_ / "upload", "");
    fs::rename(file_.parent_path(), folder);
    file_ = folder / request_.name;
    // The user knows the file by its name alone.
    const auto by_name = [&](const std::string& text) { return replace_all(text, shown_path(file_), request_.name); };
    try {
        return by_name(hand_over(session, commands));
    } catch (const Error& error) {
        throw Error(by_name(error.what()));
    }
}

}  // namespace easel::web
