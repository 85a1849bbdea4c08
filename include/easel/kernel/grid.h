#pragma once

namespace easel {

/// This thread's place in the whole launch.
__device__ inline int2 thread_xy() {
    return {static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x),
            static_cast<int>(blockIdx.y * blockDim.y + threadIdx.y)};
}

/// Where element `at` lies in packed rows of `size`; beyond an edge, the nearest element.
__host__ __device__ constexpr int clamped_index(int2 at, int2 size) {
    const auto inside = [](int i, int count) { return i < 0 ? 0 : (i < count ? i : count - 1); };
    return inside(at.y, size.y) * size.x + inside(at.x, size.x);
}

/// The same, where each edge joins the opposite one.
__host__ __device__ constexpr int wrapped_index(int2 at, int2 size) {
    const auto inside = [](int i, int count) { return i >= 0 && i < count ? i : (i % count + count) % count; };
    return inside(at.y, size.y) * size.x + inside(at.x, size.x);
}

/// Calls `visit(i)` for this thread's share of 0 to `count`, so that any one-dimensional launch covers them all.
template <class Visit>
__device__ void grid_stride(long long count, Visit visit) {
    const long long threads = static_cast<long long>(gridDim.x) * blockDim.x;
    for (long long i = static_cast<long long>(blockIdx.x) * blockDim.x + threadIdx.x; i < count; i += threads) visit(i);
}

/// Calls `visit(at)` for this thread's share of a picture, so that any two-dimensional launch covers it all.
template <class Visit>
__device__ void grid_stride(int2 size, Visit visit) {
    const int2 first = thread_xy();
    for (int y = first.y; y < size.y; y += gridDim.y * blockDim.y) {
        for (int x = first.x; x < size.x; x += gridDim.x * blockDim.x) visit(int2{x, y});
    }
}

}  // namespace easel
