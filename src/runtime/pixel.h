#pragma once

// What the kernel generated around a pixel function needs, on CUDA and on the CPU. It uses no standard header, as
// NVRTC has none.

namespace easel_runtime {

template <class T>
struct Plain {
    using Type = T;
};
template <class T>
struct Plain<T&> : Plain<T> {};
template <class T>
struct Plain<const T> : Plain<T> {};

// Finding a type by recursion, one step at a time, takes gigabytes for a few hundred arguments.
template <int... Index>
struct Indices {};

template <int Index, class T>
struct Numbered {};
template <class Numbers, class... Types>
struct TypeList;
template <int... Index, class... Types>
struct TypeList<Indices<Index...>, Types...> : Numbered<Index, Types>... {};
template <int Index, class T>
__device__ Plain<T> type_at(const Numbered<Index, T>*);

/// One of the types of a TypeList, by value.
template <int Index, class List>
using Nth = typename decltype(type_at<Index>(static_cast<List*>(nullptr)))::Type;

template <int... Index, class Result, class... Arguments>
__device__ TypeList<Indices<Index...>, Arguments...> arguments_of(Indices<Index...>, Result (*)(Arguments...));

/// An element of the target, and the target's extent.
struct Place {
    int x, y, z, width, height;
};

template <class T>
__device__ __forceinline__ T make_index(Place p) {
    return static_cast<T>((static_cast<long long>(p.z) * p.height + p.y) * p.width + p.x);
}

// The casts go through decltype so that they suit uint2, double2 and the user's own vectors too.
template <class T>
__device__ __forceinline__ T make_at2(Place p) {
    using Part = typename Plain<decltype(T::x)>::Type;
    return T{static_cast<Part>(p.x), static_cast<Part>(p.y)};
}

template <class T>
__device__ __forceinline__ T make_at3(Place p) {
    using Part = typename Plain<decltype(T::x)>::Type;
    return T{static_cast<Part>(p.x), static_cast<Part>(p.y), static_cast<Part>(p.z)};
}

/// CUDA's prelude has a quicker one for floats.
template <class Real>
__device__ __forceinline__ Real fraction_of(Real place, Real side) {
    return place / side;
}

template <class T>
__device__ __forceinline__ T make_uv(Place p) {
    using Part = typename Plain<decltype(T::x)>::Type;
    return T{fraction_of(static_cast<Part>(p.x) + 0.5f, static_cast<Part>(p.width)),
             fraction_of(static_cast<Part>(p.y) + 0.5f, static_cast<Part>(p.height))};
}

/// Elements that are stored in one instruction, where their size allows it.
template <class T, int Count>
struct alignas((sizeof(T) * Count & (sizeof(T) * Count - 1)) == 0 && sizeof(T) * Count <= 16 ? sizeof(T) * Count
                                                                                             : alignof(T)) Pack {
    T parts[Count];
};

struct Half {
    unsigned short bits;
};

struct StoreAsIs {
    template <class Result>
    __device__ __forceinline__ static Result element(const Result& result) {
        return result;
    }
};

/// `Encoding` is an easel::Encoding.
template <class From, int FromChannels, class To, int Channels, int Encoding>
struct StoreConverted {
    template <class Result>
    __device__ __forceinline__ static Pack<To, Channels> element(const Result& result) {
        // Copied in one piece, the result would become a wide integer, which GCC cannot vectorize.
        From from[FromChannels];
        for (int c = 0; c < FromChannels; ++c)
            memcpy(&from[c], reinterpret_cast<const char*>(&result) + c * sizeof(From), sizeof(From));
        Pack<To, Channels> to;
        for (int c = 0; c < Channels; ++c) {
            const int source = FromChannels == 1 && c < 3 ? 0 : c;
            convert(source < FromChannels ? from[source] : From{1}, to.parts[Encoding == 2 && c < 3 ? 2 - c : c]);
        }
        return to;
    }

    __device__ __forceinline__ static void convert(From value, Half& out) {
        out.bits = float_to_half_bits(static_cast<float>(value));
    }

    template <class Number>
    __device__ __forceinline__ static void convert(From value, Number& out) {
        if constexpr (Encoding == 0) {
            out = static_cast<Number>(value);
        } else {
            out = static_cast<Number>(
                round_down(__saturatef(static_cast<float>(value)) * static_cast<Number>(-1) + 0.5f));
        }
    }
};

}  // namespace easel_runtime

// For a lambda that returns an element. With -G, CUDA 13.0 loses some of the bytes of a Pack that a call returns.
#ifdef __CUDACC_DEBUG__
#define EASEL_INLINED __attribute__((always_inline))
#else
#define EASEL_INLINED
#endif

#define EASEL_GLOBAL __global__
#define EASEL_PIXEL_KERNEL(name, ...)                                                     \
    extern "C" EASEL_GLOBAL void name(void* easel_out, int easel_width, int easel_height, \
                                      int easel_depth __VA_OPT__(, ) __VA_ARGS__)

// A qualified name finds this `pixel` only when the plugin has none, so that asking for it is never an error.
#define EASEL_SIGNATURES_START        \
    namespace easel_absent {          \
    __device__ inline void pixel() {} \
    }                                 \
    using namespace easel_absent;
