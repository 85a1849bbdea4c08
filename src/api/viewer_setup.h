#pragma once

#include "easel/viewer.h"
#include "studio/options.h"
#include "web/listener.h"

namespace easel::detail {

/// All that a Viewer can be given. ViewerOptions is the part that is public, and `easel` itself uses the rest.
struct ViewerSetup {
    std::string title;  ///< Empty for the plugin's own.
    ViewerKind kind = ViewerKind::automatic;
    double fps = 60;
    bool waits_while_paused = true;
    std::optional<std::int64_t> turns;  ///< How often `is_open` is true.

    /// What it starts with, in place of the program's arrays.
    std::shared_ptr<source::Source> source;
    std::shared_ptr<control::Log> log = std::make_shared<control::Log>();
    control::Commands commands;

    studio::StudioOptions window;
    web::ServeOptions browser;
    std::optional<Relay> relay;
    /// It must outlive the viewer. Without it, the viewer makes its own, and prints the address.
    const web::Listener* listener = nullptr;
};

}  // namespace easel::detail
