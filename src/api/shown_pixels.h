#pragma once

#include <future>

#include "engine/array.h"
#include "engine/download.h"
#include "present/offscreen_renderer.h"
#include "source/plugin_source.h"

namespace easel::api {

/// A picture on loan as it is shown, with its geometry: RGBA8 with the top row first. It leaves this thread's device
/// and GL context as they were. Blocks, and throws Error.
inline HostArray shown_pixels(const Picture& picture) {
    if (picture.geometry.shapes.empty()) {
        const engine::DeviceScope scope(picture.cuda_device());
        engine::Download download;
        download.start(picture);
        return download.wait().copy();
    }
    // Once CUDA has shared memory with EGL it no longer does with GLX, which a window may need; so this copies.
    const auto draw = [&] {
        return present::OffscreenRenderer(picture.cuda_device(), present::Path::copy).draw(picture);
    };
    return std::async(std::launch::async, draw).get();
}

[[nodiscard]] inline HostArray shown_pixels(source::PluginSource& plugin) {
    // Lending a picture may move what an earlier one is made of.
    const source::PluginSource::Lease engine = plugin.lease();
    engine->check_guards();
    return shown_pixels(engine->picture());
}

}  // namespace easel::api
