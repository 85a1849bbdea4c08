#pragma once

#include "web/download.h"
#include "web/messages.h"
#include "web/upload.h"

namespace easel::web {

/// The files that are on their way between the session and the viewers' computers: one each way for each viewer.
class FileExchange {
public:
    /// The three must outlive it. Without `upload_folder`, it makes one of its own when it needs it.
    FileExchange(control::Session& session, const control::Commands& commands, Transport& transport,
                 fs::path upload_folder);

    // The viewer is told how these two go, and why they fail.
    void start_upload(ClientId id, const UploadRequest& request);
    /// Returns whether that ended the upload, which may have changed the session.
    bool append(ClientId id, std::string_view bytes);
    void cancel_upload(ClientId id) { uploads_.erase(id); }

    /// Throws Error.
    void start_download(ClientId id, Download what, PictureSender& sender);
    void cancel_download(ClientId id);
    /// Reports on the uploads, and sends the downloads that are ready.
    void update();

private:
    control::Session& session_;
    const control::Commands& commands_;
    Transport& transport_;
    fs::path upload_folder_;
    std::optional<TemporaryFolder> own_folder_;
    std::map<ClientId, Upload> uploads_;
    std::map<ClientId, UploadProgress> unreported_;
    struct Making {
        std::shared_future<Parcel> file;
        bool is_wanted = true;  ///< If not, it is still finished, as to let go of it sooner would block.
    };
    std::map<ClientId, Making> downloads_;
};

}  // namespace easel::web
