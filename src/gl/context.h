#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace easel::gl {

/// Loads GL for the context that is current on this thread, whoever made it. Throws Error if there is none, or if it
/// lacks OpenGL 3.3 with direct state access and buffer storage.
void load_functions();

/// Identifies the EGL or GLX context that is current on this thread; null if there is none.
[[nodiscard]] const void* current_context();

/// The current context's renderer and version.
[[nodiscard]] std::string renderer_name();

/// Throws Error if GL has an error waiting. The defaults stand for std::source_location, which nvcc lacks before 12.2.
void check(std::string_view action, std::string_view file = __builtin_FILE(), unsigned line = __builtin_LINE());

/// Forgets waiting errors, so that `check` does not blame the library for those of the program around it.
void forget_errors();

/// Collects the current context's debug output for as long as it lives: errors, and warnings about undefined,
/// deprecated or unportable use.
class DebugLog {
public:
    DebugLog();
    DebugLog(const DebugLog&) = delete;
    DebugLog& operator=(const DebugLog&) = delete;
    ~DebugLog();

    /// The messages since the last call.
    [[nodiscard]] std::vector<std::string> take();

private:
    std::vector<std::string> messages_;
};

}  // namespace easel::gl
