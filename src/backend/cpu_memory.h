#pragma once

#include "backend/device.h"
#include "backend/guarded_memory.h"
#include "runtime/cpu/abi.h"

namespace easel::backend {

class CpuMemory final : public Memory {
public:
    /// Its guard bands are listed in `guards` for as long as it lives.
    CpuMemory(std::size_t size_bytes, std::vector<easel_cpu::Guard>& guards);
    ~CpuMemory() override;

    [[nodiscard]] void* handle() const override { return data_; }
    void fill(std::ptrdiff_t offset, std::size_t size_bytes, std::byte value) override;
    void write(std::span<const std::byte> bytes) override;
    void read(std::ptrdiff_t offset, std::span<std::byte> bytes) override;

private:
    GuardedMemory memory_;
    char* data_ = memory_.data();
    std::vector<easel_cpu::Guard>& guards_;
};

class CpuImage final : public Image {
public:
    CpuImage(const Layout& layout, Sampling sampling);

    [[nodiscard]] std::uint64_t handle(plugin::MemberKind /*as*/) override {
        return reinterpret_cast<std::uintptr_t>(&image_);
    }
    void copy_from(const Memory& memory) override;
    void copy_to(Memory& memory) const override;

private:
    std::vector<std::byte> texels_;
    easel_cpu::Image image_;
};

}  // namespace easel::backend
