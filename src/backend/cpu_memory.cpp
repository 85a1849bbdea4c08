#include "backend/cpu_memory.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cstring>

#include "core/numbers.h"

namespace easel::backend {
namespace {

constexpr std::size_t moat_bytes = std::size_t{64} << 20U;

}  // namespace

CpuMemory::CpuMemory(std::size_t size_bytes, std::vector<easel_cpu::Guard>& guards) : guards_(guards) {
    // Linux would grant more than there is, and kill the process when it was touched.
    const std::size_t installed_bytes = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
    const std::size_t usable_bytes = size_bytes + 2 * guard_bytes;
    const std::size_t reserved_bytes = usable_bytes + 2 * moat_bytes;
    void* const start = size_bytes <= installed_bytes / 2
                            ? mmap(nullptr, reserved_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
                            : MAP_FAILED;
    if (start == MAP_FAILED ||
        mprotect(static_cast<char*>(start) + moat_bytes, usable_bytes, PROT_READ | PROT_WRITE) != 0) {
        if (start != MAP_FAILED) munmap(start, reserved_bytes);
        fail("out of device memory: {} MiB were asked for, and one buffer may take half of this machine's {} MiB",
             size_bytes >> 20U, installed_bytes >> 20U);
    }
    reserved_ = {static_cast<char*>(start), reserved_bytes};
    data_ = reserved_.data() + moat_bytes + guard_bytes;
    guards_.push_back({reserved_.data(), data_});
    guards_.push_back({data_ + size_bytes, reserved_.data() + reserved_bytes});
}

CpuMemory::~CpuMemory() {
    std::erase_if(guards_, [&](const easel_cpu::Guard& guard) {
        return guard.begin == reserved_.data() || guard.end == reserved_.data() + reserved_.size();
    });
    munmap(reserved_.data(), reserved_.size());
}

void CpuMemory::fill(std::ptrdiff_t offset, std::size_t size_bytes, std::byte value) {
    std::memset(data_ + offset, static_cast<int>(value), size_bytes);
}

void CpuMemory::write(std::span<const std::byte> bytes) { std::memcpy(data_, bytes.data(), bytes.size()); }

void CpuMemory::read(std::ptrdiff_t offset, std::span<std::byte> bytes) {
    std::memcpy(bytes.data(), data_ + offset, bytes.size());
}

CpuImage::CpuImage(const Layout& layout, Sampling sampling)
    : texels_(layout.size_bytes()),
      image_{.data = texels_.data(),
             .extent = {layout.extent.width, layout.extent.height, layout.extent.depth},
             .channels = layout.format.channels,
             .channel_bytes = static_cast<int>(size_bytes(layout.format.scalar)),
             .is_float = is_float(layout.format.scalar),
             .is_signed = range_of(layout.format.scalar).lowest < 0,
             .normalized = layout.format.encoding != Encoding::plain,
             .linear = sampling.filter == Filter::linear,
             .unit_coordinates = sampling.coordinates == Coordinates::unit,
             .wrap = static_cast<int>(sampling.wrap)} {}

void CpuImage::copy_from(const Memory& memory) { std::memcpy(texels_.data(), memory.handle(), texels_.size()); }

void CpuImage::copy_to(Memory& memory) const { memory.write(texels_); }

}  // namespace easel::backend
