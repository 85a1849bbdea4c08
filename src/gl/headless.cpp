#include "gl/headless.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <algorithm>
#include <array>
#include <vector>

#include "core/fail.h"
#include "core/text.h"
#include "gl/context.h"

namespace easel::gl {
namespace {

template <class Function>
Function extension(const char* name) {
    const auto function = reinterpret_cast<Function>(eglGetProcAddress(name));
    if (function == nullptr) fail("EGL lacks {}; install your GPU's driver, or libegl-mesa0", name);
    return function;
}

std::vector<EGLDeviceEXT> devices_by_preference(std::optional<int> cuda_device) {
    std::vector<EGLDeviceEXT> devices(64);
    EGLint count = 0;
    extension<PFNEGLQUERYDEVICESEXTPROC>("eglQueryDevicesEXT")(64, devices.data(), &count);
    devices.resize(count);
    std::ranges::stable_sort(devices, {}, [&](EGLDeviceEXT device) {
        const char* listed =
            extension<PFNEGLQUERYDEVICESTRINGEXTPROC>("eglQueryDeviceStringEXT")(device, EGL_EXTENSIONS);
        const std::string_view extensions = listed != nullptr ? listed : "";
        // EGL and CUDA number GPUs differently.
        EGLAttrib ordinal = -1;
        if (cuda_device && contains(extensions, "EGL_NV_device_cuda")) {
            extension<PFNEGLQUERYDEVICEATTRIBEXTPROC>("eglQueryDeviceAttribEXT")(device, EGL_CUDA_DEVICE_NV, &ordinal);
        }
        if (ordinal == cuda_device) return 0;
        return contains(extensions, "EGL_MESA_device_software") ? 2 : 1;
    });
    return devices;
}

}  // namespace

HeadlessContext::HeadlessContext(std::optional<int> cuda_device) {
    try {
        open_egl(cuda_device);
    } catch (const Error& of_egl) {
        // NVIDIA's driver gives no EGL context while a window of the process has one from GLX.
        try {
            glx_.emplace();
        } catch (const Error&) {
            throw Error(of_egl.what());
        }
    }
    load_functions();
}

void HeadlessContext::open_egl(std::optional<int> cuda_device) {
    if (std::ranges::none_of(devices_by_preference(cuda_device), [&](void* device) { return open(device); })) {
        fail(
            "EGL has no device that offers OpenGL 3.3; install your GPU's driver, or libegl-mesa0 and libgl1-mesa-dri");
    }
}

bool HeadlessContext::open(void* device) {
    display_ = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
    if (eglInitialize(display_, nullptr, nullptr) == EGL_FALSE || eglBindAPI(EGL_OPENGL_API) == EGL_FALSE) return false;
    constexpr std::array attributes{
        EGL_CONTEXT_MAJOR_VERSION,           3,       EGL_CONTEXT_MINOR_VERSION, 3, EGL_CONTEXT_OPENGL_PROFILE_MASK,
        EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE};
    context_ = eglCreateContext(display_, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes.data());
    if (context_ == EGL_NO_CONTEXT) return false;
    if (eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_) == EGL_TRUE) return true;
    eglDestroyContext(display_, context_);
    return false;
}

// The display stays initialized: EGL gives every user of a device the same one.
HeadlessContext::~HeadlessContext() {
    if (glx_) return;
    eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(display_, context_);
}

}  // namespace easel::gl
