#pragma once

// Texture and surface objects, with CUDA's rules: texel centres at +0.5, filter weights of eight fractional bits,
// surface x in bytes.

using cudaTextureObject_t = unsigned long long;
using cudaSurfaceObject_t = unsigned long long;
enum cudaSurfaceBoundaryMode { cudaBoundaryModeZero, cudaBoundaryModeClamp, cudaBoundaryModeTrap };

namespace easel_cpu {

template <class T>
struct ChannelOf {
    using Type = T;
};
template <class T>
    requires requires(T vector) { vector.x; }
struct ChannelOf<T> {
    using Type = decltype(T::x);
};

inline const Image& image_of(unsigned long long handle) { return *reinterpret_cast<const Image*>(handle); }

/// The texel that index `i` of an axis reads; negative for the border.
inline int wrapped(int i, int size, int wrap) {
    if (i >= 0 && i < size) return i;
    if (wrap == 0) return i < 0 ? 0 : size - 1;
    if (wrap == 1) return (i % size + size) % size;
    if (wrap == 3) return -1;
    const int folded = (i % (2 * size) + 2 * size) % (2 * size);
    return folded < size ? folded : 2 * size - 1 - folded;
}

template <class Channel>
Channel load_channel(const Image& image, size_t index) {
    const auto stored = [&]<class T>(T) { return static_cast<const T*>(image.data)[index]; };
    const auto integer = [&]<class Signed, class Unsigned>(Signed s, Unsigned u) {
        if (image.normalized && image.is_signed)
            return static_cast<Channel>(fmaxf(-1, stored(s) / static_cast<float>(static_cast<Unsigned>(-1) >> 1U)));
        if (image.normalized) return static_cast<Channel>(stored(u) / static_cast<float>(static_cast<Unsigned>(-1)));
        return image.is_signed ? static_cast<Channel>(stored(s)) : static_cast<Channel>(stored(u));
    };
    constexpr unsigned short word = 0;
    if (image.is_float)
        return static_cast<Channel>(image.channel_bytes == 4 ? stored(0.0f)
                                                             : easel_runtime::half_bits_to_float(stored(word)));
    if (image.channel_bytes == 1) return integer(static_cast<signed char>(0), static_cast<unsigned char>(0));
    return image.channel_bytes == 2 ? integer(short{0}, word) : integer(0, 0U);
}

template <int Axes>
inline float interpolate(const float* first, const size_t* strides, const float* weights) {
    if constexpr (Axes == 0) {
        return *first;
    } else {
        const float weight = weights[Axes - 1];
        return (1 - weight) * interpolate<Axes - 1>(first, strides, weights) +
               weight * interpolate<Axes - 1>(first + strides[Axes - 1], strides, weights);
    }
}

template <class T, size_t ChannelBytes = sizeof(typename ChannelOf<T>::Type)>
constexpr int channel_count = sizeof(T) / ChannelBytes;

/// The common case, taken quickly: a filtered read of floats, whose texels are all inside and give a finite result.
template <int Channels, int Dimensions>
inline bool sample_inside(const Image& image, const float (&position)[Dimensions], float (&result)[Channels]) {
    if (!image.linear || !image.is_float || image.channel_bytes != 4 || image.channels < Channels) return false;
    const auto* first = static_cast<const float*>(image.data);
    size_t strides[Dimensions];
    float weights[Dimensions];
    for (int axis = 0; axis < Dimensions; ++axis) {
        const auto size = static_cast<float>(image.extent[axis]);
        const float x = position[axis] * (image.unit_coordinates ? size : 1.0f) - 0.5f;
        if (!(x >= 0 && x < size - 1)) return false;
        const float whole = floorf(x);
        weights[axis] = floorf((x - whole) * 256.0f + 0.5f) / 256.0f;
        strides[axis] = axis == 0 ? image.channels : strides[axis - 1] * image.extent[axis - 1];
        first += static_cast<int>(whole) * strides[axis];
    }
    bool finite = true;
    for (int c = 0; c < Channels; ++c) {
        result[c] = interpolate<Dimensions>(first + c, strides, weights);
        finite &= fabsf(result[c]) < INFINITY;
    }
    return finite;
}

template <class T, int Dimensions>
__attribute__((noinline)) T sample_anywhere(cudaTextureObject_t texture, const float (&position)[Dimensions]) {
    using Channel = typename ChannelOf<T>::Type;
    constexpr int channels = channel_count<T>;
    constexpr bool is_float = static_cast<Channel>(0.5) != 0;
    if constexpr (is_float) EASEL_USES(float_texture);
    if constexpr (!is_float) EASEL_USES(integer_texture);
    if constexpr (Dimensions == 1) EASEL_USES(dimensions_1);
    if constexpr (Dimensions == 2) EASEL_USES(dimensions_2);
    if constexpr (Dimensions == 3) EASEL_USES(dimensions_3);

    const Image& image = image_of(texture);
    int texels[Dimensions][2];
    float weights[Dimensions][2];
    for (int axis = 0; axis < Dimensions; ++axis) {
        const int size = image.extent[axis];
        float x =
            position[axis] * (image.unit_coordinates ? static_cast<float>(size) : 1.0f) - (image.linear ? 0.5f : 0.0f);
        x = x != x ? 0.0f : min(max(x, -1e9f), 1e9f);
        const float whole = floorf(x);
        weights[axis][1] = image.linear ? floorf((x - whole) * 256.0f + 0.5f) / 256.0f : 0.0f;
        weights[axis][0] = 1.0f - weights[axis][1];
        for (int side = 0; side < 2; ++side)
            texels[axis][side] = wrapped(static_cast<int>(whole) + side, size, image.wrap[axis]);
    }

    Channel sum[channels] = {};
    for (int corner = 0; corner < (image.linear ? 1 << Dimensions : 1); ++corner) {
        size_t index = 0;
        float weight = 1.0f;
        for (int axis = Dimensions - 1; axis >= 0; --axis) {
            const int side = corner >> axis & 1;
            index = index * image.extent[axis] + texels[axis][side];
            weight *= texels[axis][side] < 0 ? 0.0f : weights[axis][side];
        }
        for (int c = 0; weight != 0.0f && c < min(channels, image.channels); ++c) {
            const auto value = load_channel<Channel>(image, index * image.channels + c);
            if constexpr (is_float) sum[c] += weight * value;
            if constexpr (!is_float) sum[c] = value;
        }
    }
    return __builtin_bit_cast(T, sum);
}

template <class T, int Dimensions>
inline T sample(cudaTextureObject_t texture, const float (&position)[Dimensions]) {
    if constexpr (__is_same(typename ChannelOf<T>::Type, float)) {
        float result[channel_count<T>];
        if (sample_inside(image_of(texture), position, result)) return __builtin_bit_cast(T, result);
    }
    return sample_anywhere<T>(texture, position);
}

/// Null outside the surface, where the mode allows that.
template <class T>
void* surface_element(cudaSurfaceObject_t surface, int x_bytes, int y, int z, cudaSurfaceBoundaryMode mode) {
    constexpr int bytes = sizeof(T);
    if constexpr (bytes == 1) EASEL_USES(surface_1);
    if constexpr (bytes == 2) EASEL_USES(surface_2);
    if constexpr (bytes == 4) EASEL_USES(surface_4);
    if constexpr (bytes == 8) EASEL_USES(surface_8);
    if constexpr (bytes == 16) EASEL_USES(surface_16);
    const Image& image = image_of(surface);
    const int row_bytes = image.extent[0] * image.channels * image.channel_bytes;
    const int3 inside{max(min(x_bytes, row_bytes - bytes), 0), wrapped(y, image.extent[1], 0),
                      wrapped(z, image.extent[2], 0)};
    if (x_bytes % bytes != 0) trap("a misaligned surface access; x is in bytes");
    if (inside.x != x_bytes || inside.y != y || inside.z != z || bytes > row_bytes) {
        if (mode == cudaBoundaryModeTrap) trap("a surface access out of range");
        if (mode == cudaBoundaryModeZero || bytes > row_bytes) return nullptr;
    }
    return static_cast<char*>(image.data) + (static_cast<size_t>(inside.z) * image.extent[1] + inside.y) * row_bytes +
           inside.x;
}

}  // namespace easel_cpu

/// Only host code can make a texture for this.
template <class T>
T tex1Dfetch(cudaTextureObject_t texture, int index) {
    EASEL_USES(dimensions_0);
    using Channel = typename easel_cpu::ChannelOf<T>::Type;
    const easel_cpu::Image& image = easel_cpu::image_of(texture);
    Channel texel[easel_cpu::channel_count<T>] = {};
    for (int c = 0; index >= 0 && index < image.extent[0] && c < min(easel_cpu::channel_count<T>, image.channels); ++c)
        texel[c] = easel_cpu::load_channel<Channel>(image, static_cast<size_t>(index) * image.channels + c);
    return __builtin_bit_cast(T, texel);
}
template <class T>
T tex1D(cudaTextureObject_t texture, float x) {
    return easel_cpu::sample<T>(texture, {x});
}
template <class T>
T tex2D(cudaTextureObject_t texture, float x, float y) {
    return easel_cpu::sample<T>(texture, {x, y});
}
template <class T>
T tex3D(cudaTextureObject_t texture, float x, float y, float z) {
    return easel_cpu::sample<T>(texture, {x, y, z});
}
template <class T>
void tex1D(T* out, cudaTextureObject_t texture, float x) {
    *out = tex1D<T>(texture, x);
}
template <class T>
void tex2D(T* out, cudaTextureObject_t texture, float x, float y) {
    *out = tex2D<T>(texture, x, y);
}
template <class T>
void tex3D(T* out, cudaTextureObject_t texture, float x, float y, float z) {
    *out = tex3D<T>(texture, x, y, z);
}

template <class T>
void surf3Dwrite(T value, cudaSurfaceObject_t surface, int x, int y, int z,
                 cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {
    if (void* element = easel_cpu::surface_element<T>(surface, x, y, z, mode)) memcpy(element, &value, sizeof value);
}
template <class T>
void surf2Dwrite(T value, cudaSurfaceObject_t surface, int x, int y,
                 cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {
    surf3Dwrite(value, surface, x, y, 0, mode);
}
template <class T>
void surf1Dwrite(T value, cudaSurfaceObject_t surface, int x, cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {
    surf3Dwrite(value, surface, x, 0, 0, mode);
}

template <class T>
T surf3Dread(cudaSurfaceObject_t surface, int x, int y, int z, cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {
    T value{};
    if (const void* element = easel_cpu::surface_element<T>(surface, x, y, z, mode))
        memcpy(&value, element, sizeof value);
    return value;
}
template <class T>
T surf2Dread(cudaSurfaceObject_t surface, int x, int y, cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {
    return surf3Dread<T>(surface, x, y, 0, mode);
}
template <class T>
T surf1Dread(cudaSurfaceObject_t surface, int x, cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {
    return surf3Dread<T>(surface, x, 0, 0, mode);
}
template <class T>
void surf3Dread(T* out, cudaSurfaceObject_t surface, int x, int y, int z,
                cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {
    *out = surf3Dread<T>(surface, x, y, z, mode);
}
template <class T>
void surf2Dread(T* out, cudaSurfaceObject_t surface, int x, int y,
                cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {
    *out = surf2Dread<T>(surface, x, y, mode);
}
template <class T>
void surf1Dread(T* out, cudaSurfaceObject_t surface, int x, cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {
    *out = surf1Dread<T>(surface, x, mode);
}
