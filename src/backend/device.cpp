#include "backend/device.h"

#include "backend/opencl_device.h"
#include "core/option_names.h"

#if EASEL_HAS_CUDA
#include "cu/device.h"
#endif

namespace easel::backend {
namespace {

std::string option_for(Kind kind) { return option_text(Option::backend, kind_names[static_cast<std::size_t>(kind)]); }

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
    if (kind == Kind::cuda)
        fail("{} cannot work: {}. {} works everywhere", option_for(kind), why, option_for(Kind::cpu));
    return {open_cpu(), why};
}

}  // namespace

Opened open_device(Kind kind, plugin::Language language, int index) {
    if (language == plugin::Language::opencl) {
        if (kind == Kind::automatic || kind == Kind::opencl) return {open_opencl(index), ""};
        fail("{} cannot run OpenCL C; use {}, which also runs on the CPU with PoCL", option_for(kind),
             option_for(Kind::opencl));
    }
    if (kind == Kind::opencl)
        fail("{} runs only .cl files; for CUDA C++ use {} or cpu", option_for(kind), option_for(Kind::cuda));
    Opened opened = kind == Kind::cpu ? Opened{open_cpu(), ""} : open_for_cuda_code(kind, index);
    if (opened.device->kind() == Kind::cpu && index != 0)
        fail("there is no device {}: the CPU back end has only device 0", index);
    return opened;
}

}  // namespace easel::backend
