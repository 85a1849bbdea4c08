#include "compile/nvrtc.h"

#include <cuda_runtime_api.h>
#include <malloc.h>
#include <nvrtc.h>

#include <memory>

#define EASEL_NVRTC(function) library_.get<decltype(function)>(#function)

namespace easel::compile {
namespace {

SharedLibrary open_library(const Toolkit& toolkit) {
    const std::string name = fmt::format("libnvrtc.so.{}", CUDART_VERSION / 1000);
    // The toolkit's own comes first, as its headers are the ones that will be included.
    const fs::path beside_toolkit = toolkit.root / "lib64" / name;
    try {
        return SharedLibrary(!toolkit.root.empty() && fs::exists(beside_toolkit) ? beside_toolkit.string() : name,
                             RTLD_LAZY | RTLD_NODELETE);
    } catch (const Error& error) {
        fail("NVRTC cannot be loaded ({}); install the CUDA Toolkit {}, or set CUDA_HOME to it", error.what(),
             CUDART_VERSION / 1000);
    }
}

void check(nvrtcResult status, std::string_view call) {
    if (status != NVRTC_SUCCESS) fail("{} failed with status {}", call, static_cast<int>(status));
}

template <class GetSize, class Get>
std::string fetch(nvrtcProgram program, GetSize get_size, Get get) {
    std::size_t size = 0;
    check(get_size(program, &size), "sizing NVRTC's output");
    std::string bytes(size, '\0');
    if (size > 0) check(get(program, bytes.data()), "reading NVRTC's output");
    return bytes;
}

std::string without_terminator(std::string text) {
    if (text.ends_with('\0')) text.pop_back();
    return text;
}

}  // namespace

Nvrtc::Nvrtc(const Toolkit& toolkit) : library_(open_library(toolkit)) {
    // Each compile takes tens of megabytes, and faulting them in again would be a tenth of its time.
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TOP_PAD, 64 << 20);
}

std::string Nvrtc::version() const {
    int major = 0;
    int minor = 0;
    check(EASEL_NVRTC(nvrtcVersion)(&major, &minor), "nvrtcVersion");
    return fmt::format("{}.{}", major, minor);
}

std::vector<int> Nvrtc::architectures() const {
    int count = 0;
    check(EASEL_NVRTC(nvrtcGetNumSupportedArchs)(&count), "nvrtcGetNumSupportedArchs");
    std::vector<int> all(count);
    check(EASEL_NVRTC(nvrtcGetSupportedArchs)(all.data()), "nvrtcGetSupportedArchs");
    return all;
}

Nvrtc::Result Nvrtc::compile(const std::string& source, const std::vector<Header>& headers,
                             const std::vector<std::string>& options) const {
    std::vector<const char*> names;
    std::vector<const char*> texts;
    std::vector<const char*> flags;
    for (const Header& header : headers) {
        names.push_back(header.name.c_str());
        texts.push_back(header.text.c_str());
    }
    flags.reserve(options.size());
    for (const std::string& option : options) flags.push_back(option.c_str());

    nvrtcProgram program = nullptr;
    check(EASEL_NVRTC(nvrtcCreateProgram)(&program, source.c_str(), "unit.cu", static_cast<int>(headers.size()),
                                          texts.data(), names.data()),
          "nvrtcCreateProgram");
    const std::unique_ptr<nvrtcProgram, decltype(&nvrtcDestroyProgram)> owner(&program,
                                                                              EASEL_NVRTC(nvrtcDestroyProgram));
    Result result;
    result.succeeded =
        EASEL_NVRTC(nvrtcCompileProgram)(program, static_cast<int>(flags.size()), flags.data()) == NVRTC_SUCCESS;
    result.log =
        without_terminator(fetch(program, EASEL_NVRTC(nvrtcGetProgramLogSize), EASEL_NVRTC(nvrtcGetProgramLog)));
    if (result.succeeded) {
        result.ptx = without_terminator(fetch(program, EASEL_NVRTC(nvrtcGetPTXSize), EASEL_NVRTC(nvrtcGetPTX)));
        result.cubin = fetch(program, EASEL_NVRTC(nvrtcGetCUBINSize), EASEL_NVRTC(nvrtcGetCUBIN));
    }
    return result;
}

}  // namespace easel::compile
