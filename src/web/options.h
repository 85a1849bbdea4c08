#pragma once

#include <filesystem>
#include <functional>
#include <string>

namespace easel::web {

struct ServeOptions {
    std::string listen = "127.0.0.1";
    int port = -1;           ///< -1 takes the first free one from 8750; 0 leaves the choice to the system.
    std::string public_url;  ///< Where a proxy offers the page; empty if none does.
    int quality = 85;
    /// There is only the address for watching.
    bool is_view_only = false;
    /// Where uploads are kept, if they must outlive the process. Otherwise they go with the viewer.
    std::filesystem::path upload_folder;
    /// The page has a button that ends the viewer.
    bool may_close = false;
    /// Called on the viewer's thread, once the source's job has an outcome and every page has heard it.
    std::function<void()> on_outcome_heard;
};

}  // namespace easel::web
