#pragma once

// The block, and its tiles of up to 32 threads.

namespace cooperative_groups {

struct thread_block {
    static void sync() { __syncthreads(); }
    static unsigned thread_rank() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }
    static unsigned num_threads() { return blockDim.x * blockDim.y * blockDim.z; }
    static unsigned size() { return num_threads(); }
    static dim3 thread_index() { return threadIdx; }
    static dim3 group_index() { return blockIdx; }
    static dim3 dim_threads() { return blockDim; }
};

template <unsigned Size>
struct thread_block_tile {
    static_assert(Size <= 32, "the CPU back end has no tiles of more than 32 threads");

    static unsigned first_lane() { return easel_cpu::lane() / Size * Size; }
    static unsigned mask() { return ~0U >> (32 - Size) << first_lane(); }
    static void sync() { __syncwarp(mask()); }
    static unsigned thread_rank() { return thread_block::thread_rank() % Size; }
    static unsigned meta_group_rank() { return thread_block::thread_rank() / Size; }
    static constexpr unsigned num_threads() { return Size; }
    static constexpr unsigned size() { return Size; }
    static unsigned ballot(int vote) { return __ballot_sync(mask(), vote) >> first_lane(); }
    static int any(int vote) { return __any_sync(mask(), vote); }
    static int all(int vote) { return __all_sync(mask(), vote); }
    template <class T>
    static T shfl(T value, int source) {
        return easel_cpu::shuffle(mask(), value, easel_cpu::lane_at(source, Size));
    }
    template <class T>
    static T shfl_up(T value, unsigned delta) {
        return easel_cpu::shuffle(mask(), value, easel_cpu::lane_before(delta, Size));
    }
    template <class T>
    static T shfl_down(T value, unsigned delta) {
        return easel_cpu::shuffle(mask(), value, easel_cpu::lane_after(delta, Size));
    }
    template <class T>
    static T shfl_xor(T value, int bits) {
        return easel_cpu::shuffle(mask(), value, easel_cpu::lane_across(bits, Size));
    }
};

inline thread_block this_thread_block() { return {}; }

template <unsigned Size, class Parent>
thread_block_tile<Size> tiled_partition(const Parent& /*parent*/) {
    return {};
}

template <class Group>
void sync(const Group& group) {
    group.sync();
}

}  // namespace cooperative_groups
