#include "gl/context.h"

#include <dlfcn.h>
#include <glad/gl.h>

#include <utility>

#define EGL_NO_X11
#include <EGL/egl.h>

#include "core/fail.h"

namespace easel::gl {

void load_functions() {
    // libglvnd's entry points dispatch to whichever context is current, GLX ones too.
    if (easel_gladLoadGL(eglGetProcAddress) == 0) {
        fail("no OpenGL context is current on this thread; open a window, or make your own context current, first");
    }
    if (EASEL_GL_VERSION_3_3 == 0 || EASEL_GL_ARB_direct_state_access == 0 || EASEL_GL_ARB_buffer_storage == 0) {
        fail("{} is too old: OpenGL 3.3 with ARB_direct_state_access and ARB_buffer_storage is needed",
             renderer_name());
    }
}

const void* current_context() {
    if (const void* context = eglGetCurrentContext()) return context;
    // Looked up, because a machine without X has no GLX to link.
    static const auto glx_context = []() -> void* (*)() {
        void* glx = dlopen("libGLX.so.0", RTLD_LAZY);
        return glx != nullptr ? reinterpret_cast<void* (*)()>(dlsym(glx, "glXGetCurrentContext")) : nullptr;
    }();
    return glx_context != nullptr ? glx_context() : nullptr;
}

std::string renderer_name() {
    const auto text = [](GLenum name) { return reinterpret_cast<const char*>(glGetString(name)); };
    return fmt::format("{} (OpenGL {})", text(GL_RENDERER), text(GL_VERSION));
}

void check(std::string_view action, std::string_view file, unsigned line) {
    const GLenum error = glGetError();
    if (error == GL_OUT_OF_MEMORY) fail("{}: OpenGL is out of memory", action);
    if (error != GL_NO_ERROR)
        fail("{}: OpenGL error {:#06x} ({}:{})", action, error, file.substr(file.rfind('/') + 1), line);
}

void forget_errors() {
    // GL has a flag for each kind of error, and a lost context sets its own for ever.
    for (int kinds = 8; kinds > 0 && glGetError() != GL_NO_ERROR;) --kinds;
}

DebugLog::DebugLog() {
    if (EASEL_GL_KHR_debug == 0) fail("{} has no debug output (KHR_debug)", renderer_name());
    glEnable(GL_DEBUG_OUTPUT);
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    const auto record = [](GLenum, GLenum type, GLuint, GLenum severity, GLsizei, const GLchar* text,
                           const void* self) {
        if (severity == GL_DEBUG_SEVERITY_NOTIFICATION || type == GL_DEBUG_TYPE_PERFORMANCE) return;
        static_cast<DebugLog*>(const_cast<void*>(self))->messages_.emplace_back(text);
    };
    glDebugMessageCallback(record, this);
}

DebugLog::~DebugLog() { glDebugMessageCallback(nullptr, nullptr); }

std::vector<std::string> DebugLog::take() { return std::exchange(messages_, {}); }

}  // namespace easel::gl
