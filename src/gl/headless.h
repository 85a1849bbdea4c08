#pragma once

#include <optional>

namespace easel::gl {

/// An EGL context with no window, current on the thread that makes it. Draw into a Framebuffer.
class HeadlessContext {
public:
    /// Takes the GPU that is `cuda_device` if EGL lists it, else the first device that works, software last.
    explicit HeadlessContext(std::optional<int> cuda_device = std::nullopt);
    HeadlessContext(const HeadlessContext&) = delete;
    HeadlessContext& operator=(const HeadlessContext&) = delete;
    ~HeadlessContext();

private:
    bool open(void* device);

    void* display_ = nullptr;
    void* context_ = nullptr;
};

}  // namespace easel::gl
