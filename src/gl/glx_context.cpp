#include "gl/glx_context.h"

#include <array>
#include <mutex>

#include "core/shared_library.h"

namespace easel::gl {
namespace {

using Display = void;
using Drawable = unsigned long;
using ErrorHandler = int (*)(Display*, void*);

constexpr int glx_context_major_version = 0x2091;
constexpr int glx_context_minor_version = 0x2092;

/// Looked up, because a machine without X has neither library to link.
struct Glx {
    SharedLibrary glx{"libGLX.so.0", RTLD_NOW | RTLD_NOLOAD};
    SharedLibrary x11{"libX11.so.6"};

    template <class Function>
    [[nodiscard]] Function* function(const char* name) const {
        return reinterpret_cast<Function*>(glx.get<void*(const char*)>("glXGetProcAddress")(name));
    }

    Display* display = x11.get<Display*(const char*)>("XOpenDisplay")(nullptr);
    void** (*choose_configs)(Display*, int, const int*,
                             int*) = function<void**(Display*, int, const int*, int*)>("glXChooseFBConfig");
    void* (*create)(Display*, void*, void*, int, const int*) =
        function<void*(Display*, void*, void*, int, const int*)>("glXCreateContextAttribsARB");
    int (*make_current)(Display*, Drawable, Drawable,
                        void*) = function<int(Display*, Drawable, Drawable, void*)>("glXMakeContextCurrent");
    void (*destroy)(Display*, void*) = function<void(Display*, void*)>("glXDestroyContext");
    std::mutex opening;
};

/// It is never destroyed, as libGLX leaks with each connection to a display.
Glx& calls() {
    static Glx& instance = *new Glx;
    return instance;
}

/// Null if there is none. The profile is core unless another is asked for.
void* open_context(const Glx& glx) {
    int count = 0;
    const int screen = glx.x11.get<int(Display*)>("XDefaultScreen")(glx.display);
    void** const configs = glx.choose_configs(glx.display, screen, std::array{0}.data(), &count);
    if (configs == nullptr) return nullptr;
    constexpr std::array attributes{glx_context_major_version, 3, glx_context_minor_version, 3, 0};
    void* const context = glx.create(glx.display, configs[0], nullptr, 1, attributes.data());
    glx.x11.get<int(void*)>("XFree")(static_cast<void*>(configs));
    if (context == nullptr || glx.make_current(glx.display, 0, 0, context) != 0) return context;
    glx.destroy(glx.display, context);
    return nullptr;
}

}  // namespace

GlxContext::GlxContext() {
    Glx& glx = calls();
    if (glx.display == nullptr) fail("there is no X display");
    // Xlib's own handler would end the process.
    const auto set_handler = glx.x11.get<ErrorHandler(ErrorHandler)>("XSetErrorHandler");
    const std::lock_guard lock(glx.opening);
    const ErrorHandler earlier = set_handler([](Display*, void*) { return 0; });
    context_ = open_context(glx);
    glx.x11.get<int(Display*, int)>("XSync")(glx.display, 0);
    set_handler(earlier);
    if (context_ == nullptr) fail("GLX does not offer OpenGL 3.3");
}

GlxContext::~GlxContext() {
    const Glx& glx = calls();
    glx.make_current(glx.display, 0, 0, nullptr);
    glx.destroy(glx.display, context_);
}

}  // namespace easel::gl
