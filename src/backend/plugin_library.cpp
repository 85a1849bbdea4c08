#include "backend/plugin_library.h"

#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "core/crash.h"
#include "core/text.h"

namespace easel::backend {
namespace {

/// The CUDA runtime and its libraries are slow to load, and are not made to be unloaded while their threads live.
void keep_dependencies(const void* symbol) {
    Dl_info info{};
    link_map* library = nullptr;
    if (dladdr1(symbol, &info, reinterpret_cast<void**>(&library), RTLD_DL_LINKMAP) == 0) return;
    const char* names = nullptr;
    for (const ElfW(Dyn)* entry = library->l_ld; entry->d_tag != DT_NULL; ++entry) {
        if (entry->d_tag == DT_STRTAB) names = reinterpret_cast<const char*>(entry->d_un.d_ptr);
    }
    for (const ElfW(Dyn)* entry = library->l_ld; entry->d_tag != DT_NULL && names != nullptr; ++entry) {
        if (entry->d_tag == DT_NEEDED) dlopen(names + entry->d_un.d_val, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
    }
}

/// All that the library with this symbol occupies.
std::span<char> addresses_of(const void* symbol) {
    Dl_info info{};
    if (dladdr(symbol, &info) == 0) return {};
    char* const start = static_cast<char*>(info.dli_fbase);
    const auto* header = reinterpret_cast<const ElfW(Ehdr)*>(start);
    std::size_t size = 0;
    for (const ElfW(Phdr) & segment :
         std::span(reinterpret_cast<const ElfW(Phdr)*>(start + header->e_phoff), header->e_phnum)) {
        if (segment.p_type == PT_LOAD) size = std::max<std::size_t>(size, segment.p_vaddr + segment.p_memsz);
    }
    return {start, size};
}

}  // namespace

PluginLibrary::PluginLibrary(std::string_view image, bool has_host_code)
    : file_(memfd_create("plugin", MFD_CLOEXEC)), path_(fmt::format("/proc/{}/fd/{}", getpid(), file_)) {
    try {
        if (write(file_, image.data(), image.size()) != static_cast<ssize_t>(image.size()))
            fail("{}", std::strerror(errno));
        prepare_thread_for_crash();
        library_.emplace(path_);
    } catch (const Error& error) {
        close(file_);
        fail("the compiled plugin cannot be loaded: {}", error.what());
    }
    if (!has_host_code) return;
    run_call_ = get<easel_host::RunCall>("easel_run_call");
    lend_ = get<easel_host::Lend>("easel_lend");
    unload_ = get<easel_host::Unload>("easel_unload");
    keep_dependencies(reinterpret_cast<const void*>(unload_));
}

PluginLibrary::~PluginLibrary() {
    const std::span<char> addresses =
        unload_ != nullptr ? addresses_of(reinterpret_cast<const void*>(unload_)) : std::span<char>();
    if (unload_ != nullptr) unload_();
    library_.reset();
    // CUDA 13.0's runtime crashes on a variable that has the address of one that was unloaded. So no later library may
    // have these; they take no memory.
    if (!addresses.empty())
        std::ignore = mmap(addresses.data(), addresses.size(), PROT_NONE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
    // The loader keeps some libraries for good, and would hand this one back to the next user of its path.
    if (dlopen(path_.c_str(), RTLD_LAZY | RTLD_NOLOAD) == nullptr) close(file_);
}

void PluginLibrary::call(easel_host::Thunk* thunk, const plugin::Step& step, void** arguments) const {
    prepare_thread_for_crash();
    for (std::size_t i = 0; i < step.arguments.size(); ++i) {
        for (const plugin::Reference& reference : step.arguments[i].references) {
            if (!reference.on_host || step.arguments[i].is_host_copy) continue;
            void* memory = nullptr;
            std::memcpy(static_cast<void*>(&memory), static_cast<char*>(arguments[i]) + reference.member.offset,
                        sizeof memory);
            lend_(memory);
        }
    }
    easel_host::Ending ending;
    run_call_(thunk, arguments, is_one_of(step.function.result.name, {"cudaError_t", "cudaError"}), &ending);
    if (ending.kind == easel_host::Ending::stopped) throw Stopped(ending.text);
    if (ending.kind == easel_host::Ending::failed) throw Error(ending.text);
}

}  // namespace easel::backend
