#pragma once

#include <map>
#include <mutex>

#include "backend/cpu_memory.h"

namespace easel::backend {

/// Runs launches on all cores, and gives host code its device memory.
class CpuServices : NonCopyable {
public:
    explicit CpuServices(std::vector<easel_cpu::Guard>& guards);

    /// A library with host code, made to use these.
    [[nodiscard]] std::string install_in(std::string image) const;
    /// As Services::launch.
    void launch(easel_cpu::Launch launch, easel_cpu::RunBlocks* run, double& work_ms) const;

private:
    void* allocate(std::size_t size_bytes);
    bool release(void* memory);
    bool overruns(const char* memory, std::size_t size_bytes);

    std::vector<easel_cpu::Guard>& guards_;
    std::mutex mutex_;
    std::map<void*, std::unique_ptr<CpuMemory>> allocations_;
    easel_cpu::Services services_;
};

}  // namespace easel::backend
