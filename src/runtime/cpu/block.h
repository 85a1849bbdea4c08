#pragma once

// The block that this thread is running: its indices, dynamic shared memory and barrier.

#include "abi.h"

// When compiled for its signatures, the code calls an undefined function for each thing that it uses, which shows in
// the assembly.
#ifdef EASEL_SIGNATURES
extern "C" void easel_uses_cooperation(), easel_uses_dynamic_shared(), easel_uses_float_texture(),
    easel_uses_integer_texture(), easel_uses_dimensions_0(), easel_uses_dimensions_1(), easel_uses_dimensions_2(),
    easel_uses_dimensions_3(), easel_uses_surface_1(), easel_uses_surface_2(), easel_uses_surface_4(),
    easel_uses_surface_8(), easel_uses_surface_16();
#define EASEL_USES(what) easel_uses_##what()
// For the templates of the namespace easel_any_type, which take any type where CUDA takes only some. Their instances
// then show in the assembly, for compile/gpu_refusals.h to warn of.
#define EASEL_ANY_TYPE __attribute__((noinline))
#else
#define EASEL_USES(what) static_cast<void>(0)
#define EASEL_ANY_TYPE
#endif

// The files of a program with host code share these variables.
#ifdef EASEL_HOST_CODE
#define EASEL_PER_THREAD inline thread_local
#else
#define EASEL_PER_THREAD static thread_local
#endif

namespace easel_cpu {

struct Warp {
    unsigned live;
    unsigned waiting;
    struct Lane {
        unsigned mask;
        unsigned source;
        unsigned long long value;
        unsigned long long received;
        unsigned votes;
    } lanes[32];
};

struct Block {
    uint3 thread_index;
    uint3 block_index;
    const Launch* launch;

    // The rest is for kernels whose threads cooperate, and so run on fibers.
    unsigned rank;
    unsigned live;
    unsigned arrived;
    unsigned generation;
    unsigned votes;
    unsigned last_votes;

    /// Turns taken since anything happened.
    unsigned idle_turns;
    Warp warps[32];
};

EASEL_PER_THREAD Block block;

[[noreturn]] inline void trap(const char* reason) {
    block.launch->host->trap(reason);
    __builtin_unreachable();
}

/// Lets the block's other threads run until `done()`.
template <class Done>
void wait_until(Done done) {
    const uint3 index = block.thread_index;
    const unsigned rank = block.rank;
    block.idle_turns = 0;
    while (!done()) {
        if (++block.idle_turns > 2 * block.live)
            trap("deadlock: its threads wait at different barriers or warp operations");
        block.launch->host->yield();
    }
    block.idle_turns = 0;
    block.thread_index = index;
    block.rank = rank;
}

/// Returns how many threads voted yes. As on a GPU, threads that have returned are not waited for.
inline unsigned barrier(bool vote) {
    EASEL_USES(cooperation);
    const unsigned generation = block.generation;
    ++block.arrived;
    block.votes += vote ? 1 : 0;
    wait_until([&] {
        if (block.generation == generation && block.arrived >= block.live) {
            block.last_votes = block.votes;

            block.votes = block.arrived = 0;
            ++block.generation;
        }
        return block.generation != generation;
    });
    return block.last_votes;
}

/// Initializes the reference that `extern __shared__` is rewritten to.
struct DynamicShared {
    static void* memory() {
        EASEL_USES(dynamic_shared);
        alignas(128) static thread_local char bytes[dynamic_shared_bytes];
        return bytes;
    }

    template <class T>
    operator T&() const {
        return *static_cast<T*>(memory());
    }
};

}  // namespace easel_cpu

#ifdef EASEL_SIGNATURES
// These have no side effects, so only the calls for the axes that are used survive.
extern "C" [[gnu::const]] unsigned easel_uses_thread_x() noexcept, easel_uses_thread_y() noexcept,
    easel_uses_thread_z() noexcept, easel_uses_block_x() noexcept, easel_uses_block_y() noexcept,
    easel_uses_block_z() noexcept;
#define threadIdx (uint3{easel_uses_thread_x(), easel_uses_thread_y(), easel_uses_thread_z()})
#define blockIdx (uint3{easel_uses_block_x(), easel_uses_block_y(), easel_uses_block_z()})
#else
#define threadIdx (easel_cpu::block.thread_index)
#define blockIdx (easel_cpu::block.block_index)
#endif

// Host code often has variables of these names, so they cannot be macros.
namespace easel_cpu::launch_shape {
#ifdef EASEL_SIGNATURES
extern thread_local dim3 blockDim;  // So that a read of it shows in the assembly.
#else
EASEL_PER_THREAD dim3 blockDim;
#endif
EASEL_PER_THREAD dim3 gridDim;
}  // namespace easel_cpu::launch_shape
using namespace easel_cpu::launch_shape;
inline constexpr int warpSize = 32;

inline void __syncthreads() { easel_cpu::barrier(false); }
inline int __syncthreads_count(int vote) { return static_cast<int>(easel_cpu::barrier(vote != 0)); }
inline int __syncthreads_or(int vote) { return easel_cpu::barrier(vote != 0) != 0 ? 1 : 0; }
inline int __syncthreads_and(int vote) { return easel_cpu::barrier(vote == 0) == 0 ? 1 : 0; }
inline void __threadfence() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
inline void __threadfence_system() { __threadfence(); }
inline void __threadfence_block() { __atomic_signal_fence(__ATOMIC_SEQ_CST); }
[[noreturn]] inline void __trap() { easel_cpu::trap("a call to __trap()"); }
