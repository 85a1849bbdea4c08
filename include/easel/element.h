#pragma once

#include <cuda_fp16.h>
#include <vector_types.h>

#include <type_traits>

#include "easel/format.h"

namespace easel {

/// Four half floats, for which CUDA has no type of its own.
struct alignas(8) Half4 {
    __half x, y, z, w;
};

namespace detail {

template <class T>
struct ElementTraits;

/// `Sampled` is what the texture unit returns for the type, and `Floats` as many floats as it has channels.
template <Scalar Kind, int Channels, class Value>
struct Traits {
    static constexpr bool fraction = Kind == Scalar::u8 || Kind == Scalar::u16;
    static constexpr Format format{Kind, Channels, fraction ? Encoding::normalized : Encoding::plain};
    using Sampled = Value;
    using Floats = std::conditional_t<Channels == 1, float, std::conditional_t<Channels == 2, float2, float4>>;
};

// clang-format off
#define EASEL_ELEMENTS(kind, One, Two, Four) \
    template <> struct ElementTraits<One> : Traits<Scalar::kind, 1, One> {}; \
    template <> struct ElementTraits<Two> : Traits<Scalar::kind, 2, Two> {}; \
    template <> struct ElementTraits<Four> : Traits<Scalar::kind, 4, Four> {};
EASEL_ELEMENTS(i8, signed char, char2, char4)
EASEL_ELEMENTS(u8, unsigned char, uchar2, uchar4)
EASEL_ELEMENTS(i16, short, short2, short4)
EASEL_ELEMENTS(u16, unsigned short, ushort2, ushort4)
EASEL_ELEMENTS(i32, int, int2, int4)
EASEL_ELEMENTS(u32, unsigned, uint2, uint4)
EASEL_ELEMENTS(f32, float, float2, float4)
#undef EASEL_ELEMENTS
template <> struct ElementTraits<__half> : Traits<Scalar::f16, 1, float> {};
template <> struct ElementTraits<__half2> : Traits<Scalar::f16, 2, float2> {};
template <> struct ElementTraits<Half4> : Traits<Scalar::f16, 4, float4> {};
// clang-format on

template <class T>
concept Element = requires { ElementTraits<T>::format; };

}  // namespace detail

/// The format of textures of T: 1, 2 or 4 channels of 8-, 16- or 32-bit integers, half or float. Unsigned 8- and
/// 16-bit channels count as normalized, so that GL and picture files see them as 0..1.
template <detail::Element T>
inline constexpr Format format_of = detail::ElementTraits<T>::format;

}  // namespace easel
