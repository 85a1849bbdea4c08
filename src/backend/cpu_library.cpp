#include "backend/cpu_library.h"
#include "core/crash.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

namespace easel::backend {

CpuLibrary::CpuLibrary(std::string_view image)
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
}

CpuLibrary::~CpuLibrary() {
    library_.reset();
    // The loader keeps some libraries for good, and would hand this one back to the next user of its path.
    if (dlopen(path_.c_str(), RTLD_LAZY | RTLD_NOLOAD) == nullptr) close(file_);
}

}  // namespace easel::backend
