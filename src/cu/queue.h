#pragma once

#include <vector>

#include "cu/module.h"

namespace easel::cu {

/// One launch, with its own copy of the arguments.
struct Call {
    Kernel kernel{nullptr};
    dim3 grid;
    dim3 block;
    std::size_t shared_bytes = 0;
    std::span<const std::size_t> sizes;  ///< Of the arguments; it must last as long as the kernel.
    std::vector<std::byte> arguments;    ///< One after another, with no padding.

    friend bool operator==(const Call& a, const Call& b);
};

/// A chain of launches as a CUDA graph.
class Graph {
public:
    [[nodiscard]] bool holds(std::span<const Call> calls) const;
    /// Patches the launches that differ. Only a change of kernels builds the graph again.
    void assign(std::span<const Call> calls);
    void launch(cudaStream_t stream) const;

private:
    void build(std::span<const Call> calls);

    detail::Handle<cudaGraph_t, cudaGraphDestroy> graph_;
    detail::Handle<cudaGraphExec_t, cudaGraphExecDestroy> executable_;
    std::vector<cudaGraphNode_t> nodes_;
    std::vector<Call> calls_;
    std::vector<void*> pointers_;
};

/// What one loop of launches keeps from frame to frame.
struct LoopGraphs {
    std::vector<Graph> chunks;
    Graph remainder;
};

/// A stream that sends loops of launches as graphs, which cost a fraction of the time per launch. A loop is cut into
/// short chunks, and equal chunks share one graph, so an argument that changes each frame is patched in a few nodes
/// rather than in all.
class Queue {
public:
    /// The stream, with everything that was held back in it.
    [[nodiscard]] const Stream& stream();

    /// Launches are held back until `end_loop`. They are expected to repeat after every `period`.
    void begin_loop(LoopGraphs& graphs, std::size_t period);
    void end_loop();

    /// Either end may be on the host or the device. Blocks.
    void copy(void* to, std::span<const std::byte> from);

    /// The arguments are read before this returns.
    void launch(const Kernel& kernel, dim3 grid, dim3 block, std::size_t shared_bytes, void** arguments,
                std::span<const std::size_t> sizes);

private:
    std::span<const Call> take_held();
    void send_chunk();

    Stream stream_;
    LoopGraphs* graphs_ = nullptr;
    std::size_t chunk_length_ = 0;
    std::size_t graphs_used_ = 0;
    std::vector<Call> held_;  ///< It never shrinks, so that the calls keep their memory.
    std::size_t held_count_ = 0;
    std::vector<void*> pointers_;
};

}  // namespace easel::cu
