#include "backend/cpu_memory.h"

#include <algorithm>
#include <cstring>

#include "core/numbers.h"

namespace easel::backend {

CpuMemory::CpuMemory(std::size_t size_bytes, std::vector<easel_cpu::Guard>& guards)
    : memory_(size_bytes), guards_(guards) {
    const std::span<char> reserved = memory_.reserved();
    guards_.push_back({reserved.data(), data_});
    guards_.push_back({data_ + size_bytes, reserved.data() + reserved.size()});
}

CpuMemory::~CpuMemory() {
    const std::span<char> reserved = memory_.reserved();
    std::erase_if(guards_, [&](const easel_cpu::Guard& guard) {
        return guard.begin == reserved.data() || guard.end == reserved.data() + reserved.size();
    });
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
             .wrap = {}} {
    std::ranges::fill(image_.wrap, static_cast<int>(sampling.wrap));
}

void CpuImage::copy_from(const Memory& memory) { std::memcpy(texels_.data(), memory.handle(), texels_.size()); }

void CpuImage::copy_to(Memory& memory) const { memory.write(texels_); }

}  // namespace easel::backend
