#pragma once

// What the four kinds of texture have in common. Not part of the stable interface, but for the members that they
// inherit from it.

#include <memory>
#include <span>
#include <vector>

#include "easel/detail/array.h"
#include "easel/device_buffer.h"
#include "easel/host_array.h"
#include "easel/texture_view.h"

namespace easel::detail {

/// Whether an operation changes the elements.
enum class Intent : std::uint8_t { read, write };

/// An array that something else owns, with the objects through which kernels reach it. Counts are in elements.
class Texels {
public:
    Texels(const ArrayRef& array, Sampling sampling);
    Texels(const Texels&) = delete;
    Texels& operator=(const Texels&) = delete;
    /// Waits for the device, where kernels may still be using the objects.
    ~Texels();

    [[nodiscard]] const ArrayRef& array() const { return array_; }
    [[nodiscard]] View sampler() const;
    [[nodiscard]] View normalized_sampler() const { return view_of(normalized_.get()); }
    [[nodiscard]] View surface() const { return view_of(surface_.get()); }

    void fill(const void* element, cudaStream_t stream) const;
    void upload(const void* source, std::size_t count, cudaStream_t stream) const;
    void read_back(void* target, cudaStream_t stream) const;
    void copy_from(const void* source, std::size_t count, std::size_t pitch_bytes, cudaStream_t stream) const;
    void copy_to(void* target, std::size_t count, std::size_t pitch_bytes, cudaStream_t stream) const;

private:
    [[nodiscard]] View view_of(unsigned long long object) const { return {object, array_.layout.extent}; }

    ArrayRef array_;
    TextureObject stored_;
    TextureObject normalized_;
    SurfaceObject surface_;
};

/// Throws Error unless `array` has the extent, channels and channel type of `layout`.
void require_match(const HostArray& array, const Layout& layout);

/// A texture that only CUDA sees.
class DeviceTexture {
public:
    DeviceTexture() = default;
    DeviceTexture(const Layout& layout, Sampling sampling);

    [[nodiscard]] const Texels& texels() const;
    [[nodiscard]] const Layout& layout() const { return texels().array().layout; }
    [[nodiscard]] const DeviceTexture& open(cudaStream_t /*stream*/, Intent /*intent*/) const { return *this; }

private:
    struct Parts {
        Parts(const Layout& layout, Sampling sampling) : array(layout), texels(array.ref(), sampling) {}
        Array array;
        Texels texels;
    };
    std::unique_ptr<Parts> parts_;
};

/// The ways to sample whatever `Owner::texels()` gives.
template <class Owner, class T, int Dimensions>
class Sampled {
public:
    /// Gives the stored values, with halves as floats. Throws Error for integers with the linear filter.
    [[nodiscard]] Sampler<typename ElementTraits<T>::Sampled, Dimensions> sampler() const {
        return Sampler<typename ElementTraits<T>::Sampled, Dimensions>(owner().texels().sampler());
    }

    /// Gives 8- and 16-bit integers as floats in 0..1, or -1..1 if they are signed. These can be filtered.
    [[nodiscard]] Sampler<typename ElementTraits<T>::Floats, Dimensions> normalized_sampler() const {
        static_assert(format_of<T>.scalar <= Scalar::u16, "only 8- and 16-bit integers can be normalized");
        return Sampler<typename ElementTraits<T>::Floats, Dimensions>(owner().texels().normalized_sampler());
    }

private:
    friend Owner;
    Sampled() = default;

    [[nodiscard]] const Owner& owner() const { return static_cast<const Owner&>(*this); }
};

/// The members of every texture. Elements are in order of x, then y, then z.
template <class Core, class T, int Dimensions>
class BasicTexture {
    static_assert(Element<T>, "a texture has 1, 2 or 4 channels of 8-, 16- or 32-bit integers, half or float");
    static_assert(Dimensions >= 1 && Dimensions <= 3, "a texture has 1, 2 or 3 dimensions");

public:
    [[nodiscard]] Extent extent() const { return core_.layout().extent; }

    /// Queues setting every element to zero, or to `value`.
    void clear(cudaStream_t stream) { clear(T{}, stream); }
    void clear(const T& value, cudaStream_t stream) { core_.open(stream, Intent::write).texels().fill(&value, stream); }

    /// Replaces all the elements. Blocks. Throws Error if `values` differs in size or type.
    void upload(std::span<const T> values, cudaStream_t stream) {
        core_.open(stream, Intent::write).texels().upload(values.data(), values.size(), stream);
    }
    void upload(const HostArray& values, cudaStream_t stream) {
        require_match(values, core_.layout());
        core_.open(stream, Intent::write).texels().upload(values.bytes().data(), extent().count(), stream);
    }

    /// Blocks.
    [[nodiscard]] std::vector<T> read_back(cudaStream_t stream) const {
        std::vector<T> values(extent().count());
        core_.open(stream, Intent::read).texels().read_back(values.data(), stream);
        return values;
    }
    [[nodiscard]] HostArray read_back_array(cudaStream_t stream) const {
        HostArray values(layout_of(extent()));
        core_.open(stream, Intent::read).texels().read_back(values.bytes().data(), stream);
        return values;
    }

    /// Queues a copy of all the elements from, or to, device memory whose rows are `pitch_bytes` apart (0: packed).
    /// Throws Error if the memory is too short.
    void copy_from(DeviceSpan<const T> source, cudaStream_t stream, std::size_t pitch_bytes = 0) {
        core_.open(stream, Intent::write).texels().copy_from(source.data, source.size, pitch_bytes, stream);
    }
    void copy_to(DeviceSpan<T> target, cudaStream_t stream, std::size_t pitch_bytes = 0) const {
        core_.open(stream, Intent::read).texels().copy_to(target.data, target.size, pitch_bytes, stream);
    }

protected:
    explicit BasicTexture(Core core) : core_(std::move(core)) {}
    [[nodiscard]] const Core& core() const { return core_; }
    [[nodiscard]] static Layout layout_of(Extent extent) { return {extent, Dimensions, format_of<T>}; }

private:
    Core core_;
};

}  // namespace easel::detail
