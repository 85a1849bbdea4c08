#pragma once

#include <optional>

#include "gl/glx_context.h"

namespace easel::gl {

/// An OpenGL context with no window, current on the thread that makes it. Draw into a Framebuffer.
class HeadlessContext {
public:
    /// Takes the GPU that is `cuda_device` if EGL lists it, else the first device that works, software last.
    /// If EGL has none, a process that uses GLX gets a context from that.
    explicit HeadlessContext(std::optional<int> cuda_device = std::nullopt);
    HeadlessContext(const HeadlessContext&) = delete;
    HeadlessContext& operator=(const HeadlessContext&) = delete;
    ~HeadlessContext();

private:
    bool open(void* device);
    void open_egl(std::optional<int> cuda_device);

    std::optional<GlxContext> glx_;
    void* display_ = nullptr;
    void* context_ = nullptr;
};

}  // namespace easel::gl
