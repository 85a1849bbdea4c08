#pragma once

// Follows the prelude in a CUDA file whose host code runs. src/compile/cpu_rewrite.h puts each kernel's body in a call
// of `run_kernel`, and a Configuration before each launch, which is otherwise a plain call.

#include "../../host/call.h"

// The rewrite looks for these.
#undef __global__
#define __global__ __global__
#undef __device__
#define __device__ __device__
#undef __constant__
#define __constant__ __constant__
#undef __managed__
#define __managed__ __managed__
#undef EASEL_GLOBAL
#define EASEL_GLOBAL

extern "C" void easel_launch(dim3 grid, dim3 block, size_t shared_bytes, easel_cpu::RunBlocks* run, const void* body,
                             double* work_ms);

namespace easel_cpu {

/// What is between `<<<` and `>>>`. It lasts until the end of the launch's statement.
class Configuration {
public:
    Configuration(dim3 blocks, dim3 threads, size_t shared = 0, cudaStream_t /*stream*/ = nullptr)
        : grid(blocks), block(threads), shared_bytes(shared), outer_(std::exchange(pending, this)) {}
    Configuration(const Configuration&) = delete;
    Configuration& operator=(const Configuration&) = delete;
    ~Configuration() { pending = outer_; }

    static inline thread_local const Configuration* pending = nullptr;

    dim3 grid;
    dim3 block;
    size_t shared_bytes;

private:
    const Configuration* outer_;
};

/// A fiber runs one thread after another until one of them waits, and only then does the next fiber start. So a kernel
/// with no barriers needs one fiber.
template <class Body>
struct Threads {
    static void run_blocks(const Launch& launch, size_t first, size_t last) {
        enter(launch);
        const unsigned count = blockDim.x * blockDim.y * blockDim.z;
        for (size_t rank = first; rank < last; ++rank) {
            block.block_index = unflatten(rank, gridDim);
            start_threads(count);
            Threads threads{*static_cast<const Body*>(launch.arguments[0]), count, count};
            launch.host->run_fibers(count, run_the_rest, &threads, &threads.unstarted);
        }
        block.launch = nullptr;
    }

    static void run_the_rest(void* context, unsigned /*fiber*/) {
        Threads& all = *static_cast<Threads*>(context);
        const dim3 size = blockDim;
        while (all.unstarted > 0) {
            const unsigned rank = block.rank = all.count - all.unstarted--;
            block.thread_index = all.next;
            if (++all.next.x == size.x)
                all.next = all.next.y + 1 < size.y ? uint3{0, all.next.y + 1, all.next.z} : uint3{0, 0, all.next.z + 1};
            // A thread may change its copy of the arguments.
            Body(all.body)();
            end_thread(rank);
        }
    }

    const Body& body;
    unsigned count;
    unsigned unstarted;
    uint3 next{};
};

template <class Body>
void run_kernel(Body body) {
    const Configuration* launch = std::exchange(Configuration::pending, nullptr);
    // Easel's own launches call the kernel once for each thread.
    if (launch == nullptr) return body();
    static double work_ms = INFINITY;
    easel_launch(launch->grid, launch->block, launch->shared_bytes, Threads<Body>::run_blocks, &body, &work_ms);
}

}  // namespace easel_cpu
