#pragma once

#include "gl/headless.h"
#include "present/presenter.h"

namespace easel::present {

/// Draws a picture and its geometry as the window would, with no window. It belongs to the thread that makes it.
class OffscreenRenderer {
public:
    /// `cuda_device` is where the pictures will be. Throws Error, with the fix, if EGL does not work.
    explicit OffscreenRenderer(std::optional<int> cuda_device, Path path = Path::automatic)
        : context_(cuda_device), presenter_(path, cuda_device) {}

    /// RGBA8, top row first. Blocks.
    [[nodiscard]] HostArray draw(const Picture& picture) { return presenter_.flatten(picture); }
    [[nodiscard]] std::optional<int> cuda_device() const { return presenter_.cuda_device(); }

private:
    gl::HeadlessContext context_;
    Presenter presenter_;
};

}  // namespace easel::present
