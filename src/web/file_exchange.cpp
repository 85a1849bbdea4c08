#include "web/file_exchange.h"

namespace easel::web {

FileExchange::FileExchange(control::Session& session, const control::Commands& commands, Transport& transport,
                           fs::path upload_folder)
    : session_(session), commands_(commands), transport_(transport), upload_folder_(std::move(upload_folder)) {
    if (!upload_folder_.empty()) Upload::remove_unfinished(upload_folder_);
}

void FileExchange::start_upload(ClientId id, const UploadRequest& request) {
    uploads_.erase(id);
    UploadProgress& progress = unreported_[id] = {request.number};
    try {
        if (upload_folder_.empty()) upload_folder_ = own_folder_.emplace().path();
        uploads_.try_emplace(id, request, upload_folder_);
    } catch (const std::runtime_error& error) {
        progress.outcome = error.what();
    }
}

bool FileExchange::append(ClientId id, std::string_view bytes) {
    // After a refusal, what was already on its way still comes.
    const auto found = uploads_.find(id);
    if (found == uploads_.end()) return false;
    Upload& upload = found->second;
    UploadProgress& progress = unreported_[id] = {upload.number(), upload.received_bytes() + bytes.size()};
    try {
        upload.append(bytes);
        if (upload.is_whole()) progress.outcome = upload.open(session_, commands_);
    } catch (const std::runtime_error& error) {
        progress.outcome = error.what();
    }
    if (progress.outcome) uploads_.erase(found);
    return progress.outcome.has_value();
}

void FileExchange::start_download(ClientId id, Download what, PictureSender& sender) {
    if (downloads_.contains(id) || transport_.room(id).is_downloading)
        fail("another download is under way; wait for it, or cancel it");
    downloads_.emplace(id, Making{web::start_download(what, session_, sender)});
}

void FileExchange::cancel_download(ClientId id) {
    if (const auto found = downloads_.find(id); found != downloads_.end()) found->second.is_wanted = false;
    transport_.cancel_download(id);
}

void FileExchange::update() {
    for (const auto& [id, progress] : std::exchange(unreported_, {}))
        transport_.send(id, Topic::upload, describe_upload(progress));
    std::erase_if(downloads_, [&](const auto& entry) {
        if (!is_finished(entry.second.file)) return false;
        try {
            if (entry.second.is_wanted) transport_.send(entry.first, entry.second.file.get());
        } catch (const std::exception& error) {
            transport_.send(entry.first, Topic::notice, describe_text("notice", error.what()));
        }
        return true;
    });
}

}  // namespace easel::web
