#pragma once

// What kernels take. Both are borrowed from a texture or its mapping, and are passed by value.
// Each converts to its CUDA handle. That of a 1D texture is of a 2D one with a single row.

#include <cuda_runtime_api.h>

#include <cstring>

#include "easel/element.h"

namespace easel {
namespace detail {

struct View {
    unsigned long long object = 0;
    Extent extent;
};

/// The type of this size that surface instructions move.
template <std::size_t Bytes>
using Bits = std::conditional_t<
    Bytes == 1, unsigned char,
    std::conditional_t<Bytes == 2, unsigned short,
                       std::conditional_t<Bytes == 4, unsigned, std::conditional_t<Bytes == 8, uint2, uint4>>>>;

}  // namespace detail

/// Samples a texture as its Sampling says, giving a `Value`. Texel centres lie at +0.5 texels.
template <class Value, int Dimensions>
class Sampler {
public:
    explicit Sampler(const detail::View& view) : view_(view) {}

    [[nodiscard]] __host__ __device__ Extent extent() const { return view_.extent; }
    __host__ __device__ operator cudaTextureObject_t() const { return view_.object; }

#ifdef __CUDACC__
    __device__ Value operator()(float x) const {
        static_assert(Dimensions == 1, "give one coordinate for each dimension");
        return tex2D<Value>(view_.object, x, 0.5f);
    }
    __device__ Value operator()(float x, float y) const {
        static_assert(Dimensions == 2, "give one coordinate for each dimension");
        return tex2D<Value>(view_.object, x, y);
    }
    __device__ Value operator()(float x, float y, float z) const {
        static_assert(Dimensions == 3, "give one coordinate for each dimension");
        return tex3D<Value>(view_.object, x, y, z);
    }
#endif

private:
    detail::View view_;
};

/// Reads and writes a texture's elements. Outside it, reads give zero and writes do nothing.
/// What a launch writes can be read from the next launch on.
template <class T, int Dimensions>
class Surface {
public:
    explicit Surface(const detail::View& view) : view_(view) {}

    [[nodiscard]] __host__ __device__ Extent extent() const { return view_.extent; }
    __host__ __device__ operator cudaSurfaceObject_t() const { return view_.object; }

#ifdef __CUDACC__
    [[nodiscard]] __device__ T read(int x, int y = 0, int z = 0) const {
        Bits bits{};
        if (contains(x, y, z)) {
            if constexpr (Dimensions == 3) {
                surf3Dread(&bits, view_.object, x * element_bytes, y, z);
            } else {
                surf2Dread(&bits, view_.object, x * element_bytes, y);
            }
        }
        T value;
        memcpy(static_cast<void*>(&value), &bits, sizeof value);
        return value;
    }

    __device__ void write(const T& value, int x, int y = 0, int z = 0) const {
        if (!contains(x, y, z)) return;
        Bits bits;
        memcpy(&bits, static_cast<const void*>(&value), sizeof value);
        if constexpr (Dimensions == 3) {
            surf3Dwrite(bits, view_.object, x * element_bytes, y, z);
        } else {
            surf2Dwrite(bits, view_.object, x * element_bytes, y);
        }
    }
#endif

private:
    using Bits = detail::Bits<sizeof(T)>;
    static constexpr int element_bytes = sizeof(T);

    [[nodiscard]] __host__ __device__ bool contains(int x, int y, int z) const {
        const Extent size = view_.extent;
        return x >= 0 && y >= 0 && z >= 0 && x < size.width && y < size.height && z < size.depth;
    }

    detail::View view_;
};

}  // namespace easel
