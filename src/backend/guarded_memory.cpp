#include "backend/guarded_memory.h"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "backend/device.h"

namespace easel::backend {
namespace {

constexpr std::size_t guard_page_bytes = std::size_t{64} << 20U;

std::string limit_text() {
    for (const auto& [resource, flag] : {std::pair{RLIMIT_AS, 'v'}, {RLIMIT_DATA, 'd'}}) {
        if (rlimit limit{}; getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
            return fmt::format(", as this process has a memory limit of {} MiB (ulimit -{})", limit.rlim_cur >> 20U,
                               flag);
    }
    return "; free some memory, or lower the size";
}

}  // namespace

GuardedMemory::GuardedMemory(std::size_t size_bytes) {
    // Linux would grant more than there is, and kill the process when it was touched.
    const std::size_t installed_bytes = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
    const std::size_t usable_bytes = size_bytes + 2 * guard_bytes;
    const std::size_t reserved_bytes = usable_bytes + 2 * guard_page_bytes;
    if (size_bytes > installed_bytes / 2) {
        fail("out of device memory: {} MiB were asked for, and one buffer may take half of this machine's {} MiB",
             size_bytes >> 20U, installed_bytes >> 20U);
    }
    void* const start = mmap(nullptr, reserved_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED ||
        mprotect(static_cast<char*>(start) + guard_page_bytes, usable_bytes, PROT_READ | PROT_WRITE) != 0) {
        if (start != MAP_FAILED) munmap(start, reserved_bytes);
        fail("out of device memory: the system refused {} MiB{}", size_bytes >> 20U, limit_text());
    }
    reserved_ = {static_cast<char*>(start), reserved_bytes};
}

GuardedMemory::~GuardedMemory() { munmap(reserved_.data(), reserved_.size()); }

char* GuardedMemory::data() const { return reserved_.data() + guard_page_bytes + guard_bytes; }

}  // namespace easel::backend
