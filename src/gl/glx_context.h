#pragma once

namespace easel::gl {

/// A GLX context with no window, current on the thread that makes it. It is for a process that has loaded GLX already.
class GlxContext {
public:
    /// Throws Error.
    GlxContext();
    GlxContext(const GlxContext&) = delete;
    GlxContext& operator=(const GlxContext&) = delete;
    ~GlxContext();

private:
    void* context_ = nullptr;
};

}  // namespace easel::gl
