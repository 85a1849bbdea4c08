#pragma once

#include "gl/headless.h"
#include "present/presenter.h"

namespace easel::present {

/// Draws a picture and its geometry as the window would, with no window. It belongs to the thread that makes it.
class Stage {
public:
    /// `cuda_device` is where the pictures will be. Throws Error, with the fix, if EGL does not work.
    explicit Stage(std::optional<int> cuda_device) : context_(cuda_device), presenter_(Path::automatic, cuda_device) {}

    /// RGBA8, top row first. Blocks.
    [[nodiscard]] HostArray draw(const Picture& picture) {
        presenter_.accept(picture);
        return presenter_.read_back();
    }

private:
    gl::HeadlessContext context_;
    Presenter presenter_;
};

}  // namespace easel::present
