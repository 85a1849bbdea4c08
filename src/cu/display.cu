#include "cu/display.h"

namespace easel::cu {
namespace {

/// Each thread converts this many neighbours, so that it stores 16 bytes at once.
constexpr int run_length = 4;

struct SurfaceWriter {
    cudaSurfaceObject_t surface;
    __device__ void operator()(uint4 run, int x, int y) const { surf2Dwrite(run, surface, x * 4, y); }
    __device__ void operator()(unsigned color, int x, int y) const { surf2Dwrite(color, surface, x * 4, y); }
};

struct MemoryWriter {
    unsigned* pixels;
    std::size_t width;
    template <class T>
    __device__ void operator()(T value, int x, int y) const {
        *reinterpret_cast<T*>(pixels + y * width + x) = value;
    }
};

/// For RGBA8 pictures that keep their colours, with a width that is a multiple of the run length.
template <class Writer>
__global__ void copy_runs(const uint4* data, Extent extent, Display display, Writer write) {
    const int x = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x) * run_length;
    const int y = static_cast<int>(blockIdx.y * blockDim.y + threadIdx.y);
    if (x >= extent.width || y >= extent.height) return;
    const std::size_t row = display.flip ? extent.height - 1 - y : y;
    const uint4 run = data[(row * extent.width + x) / run_length];
    const unsigned opaque = display.alpha ? 0 : 0xFF000000U;
    write(uint4{run.x | opaque, run.y | opaque, run.z | opaque, run.w | opaque}, x, y);
}

template <class Writer>
__global__ void convert_pixels(const void* data, Layout layout, Display display, Writer write) {
    const int x = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
    const int y = static_cast<int>(blockIdx.y * blockDim.y + threadIdx.y);
    if (x >= layout.extent.width || y >= layout.extent.height) return;
    const std::size_t row = display.flip ? layout.extent.height - 1 - y : y;
    write(display_color(data, layout.format, row * layout.extent.width + x, display), x, y);
}

template <class Writer>
void convert(const Picture& picture, Writer write) {
    const Extent extent = picture.layout.extent;
    const dim3 block(32, 8);
    const auto grid = [&](int columns) { return dim3((columns + 31) / 32, (extent.height + 7) / 8); };
    if (picture.layout.format == rgba8 && picture.display.keeps_colors() && extent.width % run_length == 0) {
        copy_runs<<<grid(extent.width / run_length), block, 0, picture.stream>>>(
            static_cast<const uint4*>(picture.data), extent, picture.display, write);
    } else {
        convert_pixels<<<grid(extent.width), block, 0, picture.stream>>>(picture.data, picture.layout, picture.display,
                                                                         write);
    }
    check_cuda(cudaGetLastError(), "converting the picture for display");
}

__global__ void resample_pixels(const void* data, Layout layout, Display display, Resampling to, MemoryWriter write) {
    const int x = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
    const int y = static_cast<int>(blockIdx.y * blockDim.y + threadIdx.y);
    if (x < to.size.width && y < to.size.height) write(resampled_color(data, layout, display, to, x, y), x, y);
}

__global__ void convert_blocks(const std::uint32_t* rgba, YuvLayout layout, std::uint8_t* out) {
    const int column = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
    const int row = static_cast<int>(blockIdx.y * blockDim.y + threadIdx.y);
    if (column < layout.chroma_width() && row < layout.chroma_height())
        convert_block_to_yuv(rgba, layout, column, row, out);
}

__global__ void sample_points(const void* data, Layout layout, Lattice lattice, double* out) {
    const std::size_t index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index < lattice.count()) out[index] = lattice_value(data, layout, lattice, index);
}

// Doubles order as signed integers when positive, and in reverse as unsigned ones when negative.
__device__ void lower(double* bound, double value) {
    const long long bits = __double_as_longlong(value);
    if (bits >= 0) {
        atomicMin(reinterpret_cast<long long*>(bound), bits);
    } else {
        atomicMax(reinterpret_cast<unsigned long long*>(bound), static_cast<unsigned long long>(bits));
    }
}

/// Leaves the least value and the negated greatest one in `bounds`.
template <class Real>
__global__ void find_range(const void* data, Format format, Display display, std::size_t count, double* bounds) {
    const int channel = display.channel;
    const int end_channel = channel < 0 ? min(format.channels, 3) : channel + 1;
    Real low = INFINITY;
    Real negated_high = INFINITY;
    const std::size_t threads = std::size_t{gridDim.x} * blockDim.x;
    for (std::size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += threads) {
        for (int c = max(channel, 0); c < end_channel; ++c) {
            const Real value = load_channel<Real>(data, format, i * format.channels + c);
            if (!isfinite(value) || (display.log && value <= 0)) continue;
            low = fmin(low, value);
            negated_high = fmin(negated_high, -value);
        }
    }
    for (int lanes = warpSize / 2; lanes > 0; lanes /= 2) {
        low = fmin(low, __shfl_down_sync(~0U, low, lanes));
        negated_high = fmin(negated_high, __shfl_down_sync(~0U, negated_high, lanes));
    }
    if (threadIdx.x % warpSize != 0) return;
    lower(&bounds[0], low);
    lower(&bounds[1], negated_high);
}

}  // namespace

void convert_to_surface(const Picture& picture, cudaSurfaceObject_t out) { convert(picture, SurfaceWriter{out}); }

void convert_to_memory(const Picture& picture, void* out) {
    convert(picture, MemoryWriter{static_cast<unsigned*>(out), static_cast<std::size_t>(picture.layout.extent.width)});
}

void resample_to_memory(const Picture& picture, const Resampling& to, std::uint32_t* out, std::size_t out_width) {
    const dim3 grid((to.size.width + 31) / 32, (to.size.height + 7) / 8);
    resample_pixels<<<grid, dim3(32, 8), 0, picture.stream>>>(picture.data, picture.layout, picture.display, to,
                                                              MemoryWriter{out, out_width});
    check_cuda(cudaGetLastError(), "resampling the picture for display");
}

void convert_to_yuv(const std::uint32_t* rgba, YuvLayout layout, std::uint8_t* out, CUstream_st* stream) {
    const dim3 grid((layout.chroma_width() + 31) / 32, (layout.chroma_height() + 7) / 8);
    convert_blocks<<<grid, dim3(32, 8), 0, stream>>>(rgba, layout, out);
    check_cuda(cudaGetLastError(), "converting the picture for video");
}

void sample_to_memory(const Picture& picture, const Lattice& lattice, double* out) {
    const auto blocks = static_cast<unsigned>((lattice.count() + 255) / 256);
    sample_points<<<blocks, 256, 0, picture.stream>>>(picture.data, picture.layout, lattice, out);
    check_cuda(cudaGetLastError(), "sampling the picture");
}

ValueRange finite_range(const Picture& picture, const DeviceMemory& scratch) {
    ValueRange bounds{INFINITY, INFINITY};
    check_cuda(cudaMemcpyAsync(scratch.data(), &bounds, sizeof bounds, cudaMemcpyHostToDevice, picture.stream),
               "cudaMemcpyAsync");
    const auto kernel = needs_double(picture.layout.format.scalar) ? find_range<double> : find_range<float>;
    kernel<<<256, 256, 0, picture.stream>>>(picture.data, picture.layout.format, picture.display,
                                            picture.layout.extent.count(), static_cast<double*>(scratch.data()));
    check_cuda(cudaGetLastError(), "finding the picture's range");
    // A copy to pageable memory would hold up other threads' calls for as long as it waited.
    check_cuda(cudaStreamSynchronize(picture.stream), "cudaStreamSynchronize");
    check_cuda(cudaMemcpyAsync(&bounds, scratch.data(), sizeof bounds, cudaMemcpyDeviceToHost, picture.stream),
               "cudaMemcpyAsync");
    check_cuda(cudaStreamSynchronize(picture.stream), "cudaStreamSynchronize");
    return {bounds.low, -bounds.high};
}

}  // namespace easel::cu
