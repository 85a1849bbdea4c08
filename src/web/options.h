#pragma once

#include <string>

namespace easel::web {

struct ServeOptions {
    std::string listen = "127.0.0.1";
    int port = -1;  ///< -1 takes the first free one from 8750; 0 leaves the choice to the system.
    int quality = 85;
    /// The page has a button that ends the viewer.
    bool may_close = false;
};

}  // namespace easel::web
