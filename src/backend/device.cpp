#include "backend/device.h"

#include "backend/opencl_device.h"

#if EASEL_HAS_CUDA
#include "cu/device.h"
#endif

namespace easel::backend {
namespace {

Opened open_for_cuda_code(Kind kind, [[maybe_unused]] int index) {
    std::string why = "this easel was built without the CUDA Toolkit; install it, and build again";
#if EASEL_HAS_CUDA
    why = cu::why_unavailable();
    if (why.empty()) {
        // A device number that does not exist is a mistake, never a reason to fall back.
        cu::use_device(index);
        try {
            return {open_cuda(index), ""};
        } catch (const Error& error) {
            why = error.what();
        }
    }
#endif
    if (kind == Kind::cuda) fail("--backend cuda cannot work: {}. --backend cpu works everywhere", why);
    return {open_cpu(), why};
}

}  // namespace

Opened open_device(Kind kind, plugin::Language language, int index) {
    if (language == plugin::Language::opencl) {
        if (kind == Kind::automatic || kind == Kind::opencl) return {open_opencl(index), ""};
        fail("--backend {} cannot run OpenCL C; use --backend opencl, which also runs on the CPU with PoCL",
             kind_names[static_cast<std::size_t>(kind)]);
    }
    if (kind == Kind::opencl) fail("--backend opencl runs only .cl files; for CUDA C++ use --backend cuda or cpu");
    Opened opened = kind == Kind::cpu ? Opened{open_cpu(), ""} : open_for_cuda_code(kind, index);
    if (opened.device->kind() == Kind::cpu && index != 0)
        fail("there is no device {}: the CPU back end has only device 0", index);
    return opened;
}

}  // namespace easel::backend
