#include "compile/nvrtc.h"

#include <fcntl.h>
#include <linux/close_range.h>
#include <malloc.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <future>
#include <memory>

#include "core/text.h"

namespace easel::compile {
namespace {

constexpr int library_flags = RTLD_LAZY | RTLD_NODELETE;

SharedLibrary open_nvrtc(const Toolkit& toolkit) {
    try {
        return SharedLibrary(toolkit.nvrtc, library_flags);
    } catch (const Error& error) {
        fail("NVRTC cannot be loaded ({}); install the CUDA Toolkit, 12 or later, or set CUDA_HOME to it{}",
             error.what(), toolkit.passed_over.empty() ? "" : ". " + toolkit.passed_over);
    }
}

/// Runs `action` on a thread with descriptors of its own, so that what other threads print still shows.
template <class Action>
auto without_standard_error(Action action) {
    const auto muted = [&] {
        if (syscall(SYS_close_range, 3U, ~0U, CLOSE_RANGE_UNSHARE) == 0)
            dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
        return action();
    };
    return std::async(std::launch::async, muted).get();
}

/// 12.4 to 12.6 give up. Earlier ones report success, and leave the debug information out.
bool shows_macro_fault(const Nvrtc::Result& result, const std::vector<std::string>& options) {
    if (!result.succeeded) return contains(result.log, "Broken module found");
    const bool has_code = contains(result.ptx, ".entry ") || contains(result.ptx, ".func ");
    return has_code && std::ranges::count(options, "-G") > 0 && !contains(result.ptx, ".debug_info");
}

std::string without_terminator(std::string text) {
    if (text.ends_with('\0')) text.pop_back();
    return text;
}

}  // namespace

template <class... Arguments>
int Nvrtc::call(const char* function, Arguments... arguments) const {
    return library_.get<int(Arguments...)>(function)(arguments...);
}

template <class... Arguments>
void Nvrtc::require(const char* function, Arguments... arguments) const {
    if (const int status = call(function, arguments...); status != 0)
        fail("{} failed with status {}", function, status);
}

Nvrtc::Nvrtc(const Toolkit& toolkit) : library_(open_nvrtc(toolkit)) {
    require("nvrtcVersion", &version_.major, &version_.minor);
    // NVRTC asks the loader for this by name alone, which finds one that is open already.
    if (toolkit.nvrtc.is_absolute()) {
        const fs::path builtins =
            fs::canonical(toolkit.nvrtc).replace_filename("libnvrtc-builtins.so." + version_.text());
        if (fs::exists(builtins)) builtins_.emplace(builtins, library_flags);
    }
    // Each compile takes tens of megabytes, and faulting them in again would be a tenth of its time.
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TOP_PAD, 64 << 20);
}

int Nvrtc::nearest_architecture(int architecture) const {
    int count = 0;
    require("nvrtcGetNumSupportedArchs", &count);
    std::vector<int> known(count);
    require("nvrtcGetSupportedArchs", known.data());
    std::erase_if(known, [&](int one) { return one > architecture; });
    if (known.empty()) {
        fail("compute capability {}.{} is older than CUDA {} supports; use an older CUDA Toolkit", architecture / 10,
             architecture % 10, version_.text());
    }
    return std::ranges::max(known);
}

std::string Nvrtc::fetch(const std::string& output, void* program) const {
    std::size_t size = 0;
    require(("nvrtcGet" + output + "Size").c_str(), program, &size);
    std::string bytes(size, '\0');
    if (size > 0) require(("nvrtcGet" + output).c_str(), program, bytes.data());
    return bytes;
}

Nvrtc::Result Nvrtc::compile(const std::string& source, const std::vector<Header>& headers,
                             const std::vector<std::string>& options, const IsAbandoned& is_abandoned) const {
    std::vector<const char*> names;
    std::vector<const char*> texts;
    std::vector<const char*> flags;
    for (const Header& header : headers) {
        names.push_back(header.name.c_str());
        texts.push_back(header.text.c_str());
    }
    flags.reserve(options.size());
    for (const std::string& option : options) flags.push_back(option.c_str());

    void* program = nullptr;
    require("nvrtcCreateProgram", &program, source.c_str(), "unit.cu", static_cast<int>(headers.size()), texts.data(),
            names.data());
    const std::unique_ptr<void*, int (*)(void**)> owner(&program, library_.get<int(void**)>("nvrtcDestroyProgram"));
    if (is_abandoned && version_ >= Version{12, 8}) {
        int (*ask)(void*, void*) = [](void* test, void*) { return (*static_cast<IsAbandoned*>(test))() ? 1 : 0; };
        require("nvrtcSetFlowCallback", program, ask, static_cast<const void*>(&is_abandoned));
    }
    const auto run_compiler = [&] {
        return call("nvrtcCompileProgram", program, static_cast<int>(flags.size()), flags.data());
    };
    // The fault also prints pages of LLVM's own text.
    const bool is_faulty = has_macro_fault();
    Result result;
    result.succeeded = (is_faulty ? without_standard_error(run_compiler) : run_compiler()) == 0;
    if (!result.succeeded) throw_if(is_abandoned);
    result.log = without_terminator(fetch("ProgramLog", program));
    if (result.succeeded) {
        result.ptx = without_terminator(fetch("PTX", program));
        result.cubin = fetch("CUBIN", program);
    }
    result.broke_on_macros = is_faulty && shows_macro_fault(result, options);
    result.succeeded = result.succeeded && !result.broke_on_macros;
    if (contains(result.log, "failed to open libnvrtc-builtins"))
        fail("NVRTC {0} lacks libnvrtc-builtins.so.{0}, which belongs beside it; install the CUDA Toolkit again",
             version_.text());
    return result;
}

}  // namespace easel::compile
