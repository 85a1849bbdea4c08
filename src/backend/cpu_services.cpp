#include "backend/cpu_services.h"

#include <algorithm>
#include <cstring>

#include "backend/cpu_fibers.h"
#include "core/crash.h"
#include "core/parallel.h"

namespace easel::backend {
namespace {

constexpr easel_cpu::Host host{run_fibers, yield, crash};

CpuServices& self(void* context) { return *static_cast<CpuServices*>(context); }

}  // namespace

CpuServices::CpuServices(std::vector<easel_cpu::Guard>& guards)
    : guards_(guards),
      services_{
          .host = &host,
          .threads = loop_threads(),
          .context = this,
          .launch = [](void* context, easel_cpu::Launch shape, easel_cpu::RunBlocks* run,
                       double* work_ms) { self(context).launch(shape, run, *work_ms); },
          .allocate = [](void* context, std::size_t size) { return self(context).allocate(size); },
          .release = [](void* context, void* memory) { return self(context).release(memory); },
          .overruns = [](void* context, const void* memory,
                         std::size_t size) { return self(context).overruns(static_cast<const char*>(memory), size); }} {
}

std::string CpuServices::install_in(std::string image) const {
    const easel_cpu::ServicesSlot slot{EASEL_SERVICES_MARK, &services_};
    // A library that calls none of the runtime has no slot.
    if (const std::size_t at = image.find(slot.mark); at != std::string::npos)
        std::memcpy(&image[at], &slot, sizeof slot);
    return image;
}

void CpuServices::launch(easel_cpu::Launch launch, easel_cpu::RunBlocks* run, double& work_ms) const {
    launch.host = &host;
    launch.guards = guards_.data();
    launch.guard_count = guards_.size();
    const std::size_t blocks = std::size_t{launch.grid[0]} * launch.grid[1] * launch.grid[2];
    const auto run_blocks = [&](std::size_t first, std::size_t end) { run(launch, first, end); };
    prepare_thread_for_crash();
    work_ms = parallel_for(blocks, work_ms, std::cref(run_blocks));
}

void* CpuServices::allocate(std::size_t size_bytes) {
    const std::lock_guard lock(mutex_);
    try {
        auto memory = std::make_unique<CpuMemory>(size_bytes, guards_);
        void* const start = memory->handle();
        allocations_[start] = std::move(memory);
        return start;
    } catch (const Error&) {
        return nullptr;
    }
}

bool CpuServices::release(void* memory) {
    const std::lock_guard lock(mutex_);
    return allocations_.erase(memory) > 0;
}

bool CpuServices::overruns(const char* memory, std::size_t size_bytes) {
    const std::lock_guard lock(mutex_);
    return std::ranges::any_of(guards_, [&](const easel_cpu::Guard& guard) {
        return memory + size_bytes > guard.begin && memory < guard.end;
    });
}

}  // namespace easel::backend
