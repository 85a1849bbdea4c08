#include "cu/queue.h"

#include <algorithm>
#include <tuple>

namespace easel::cu {
namespace {

/// Long enough to hide the gap between two graphs, and short enough to patch while the GPU runs the one before.
constexpr std::size_t least_chunk_length = 32;
/// Fewer launches than this are sent sooner one by one.
constexpr std::size_t least_graph_length = 4;
/// A loop whose chunks all differ goes round this many graphs, patching as it goes.
constexpr std::size_t most_graphs = 64;

void** point_at_arguments(const Call& call, std::vector<void*>& pointers) {
    pointers.clear();
    // The driver only copies from them.
    auto* at = const_cast<std::byte*>(call.arguments.data());
    for (const std::size_t size : call.sizes) pointers.push_back(std::exchange(at, at + size));
    return pointers.data();
}

}  // namespace

bool operator==(const Call& a, const Call& b) {
    const auto same = [](dim3 p, dim3 q) { return p.x == q.x && p.y == q.y && p.z == q.z; };
    return a.kernel == b.kernel && same(a.grid, b.grid) && same(a.block, b.block) && a.shared_bytes == b.shared_bytes &&
           a.arguments == b.arguments;
}

bool Graph::holds(std::span<const Call> calls) const { return std::ranges::equal(calls, calls_); }

void Graph::build(std::span<const Call> calls) {
    calls_.clear();
    nodes_.clear();
    check_cuda(cudaGraphCreate(graph_.out(), 0), "cudaGraphCreate");
    for (const Call& call : calls) {
        nodes_.push_back(call.kernel.add_node(graph_.get(), nodes_.empty() ? nullptr : nodes_.back(), call.grid,
                                              call.block, call.shared_bytes, point_at_arguments(call, pointers_)));
    }
    check_cuda(cudaGraphInstantiate(executable_.out(), graph_.get(), 0), "cudaGraphInstantiate");
    calls_.assign(calls.begin(), calls.end());
}

void Graph::assign(std::span<const Call> calls) {
    if (!std::ranges::equal(calls, calls_, {}, &Call::kernel, &Call::kernel)) return build(calls);
    for (std::size_t i = 0; i < calls.size(); ++i) {
        const Call& call = calls[i];
        if (call == calls_[i]) continue;
        // Launches of the graph that are already queued keep the arguments that they had.
        call.kernel.patch_node(executable_.get(), nodes_[i], call.grid, call.block, call.shared_bytes,
                               point_at_arguments(call, pointers_));
        calls_[i] = call;
    }
}

void Graph::launch(cudaStream_t stream) const {
    check_cuda(cudaGraphLaunch(executable_.get(), stream), "cudaGraphLaunch");
}

std::span<const Call> Queue::take_held() { return std::span(held_).first(std::exchange(held_count_, 0)); }

const Stream& Queue::stream() {
    for (const Call& call : take_held())
        call.kernel.launch(call.grid, call.block, call.shared_bytes, point_at_arguments(call, pointers_), stream_);
    return stream_;
}

void Queue::begin_loop(LoopGraphs& graphs, std::size_t period) {
    graphs_ = &graphs;
    graphs_used_ = 0;
    chunk_length_ = (least_chunk_length + period - 1) / period * period;
    if (held_.size() < chunk_length_) held_.resize(chunk_length_);
}

void Queue::end_loop() {
    LoopGraphs* const graphs = std::exchange(graphs_, nullptr);
    if (held_count_ < least_graph_length) {
        std::ignore = stream();
        return;
    }
    graphs->remainder.assign(take_held());
    graphs->remainder.launch(stream_);
}

void Queue::send_chunk() {
    const std::span<const Call> calls = take_held();
    std::vector<Graph>& chunks = graphs_->chunks;
    const auto newest = [&]() -> Graph& { return chunks[(graphs_used_ - 1) % most_graphs]; };
    if (graphs_used_ == 0 || !newest().holds(calls)) {
        if (chunks.size() < std::min(++graphs_used_, most_graphs)) chunks.emplace_back();
        newest().assign(calls);
    }
    newest().launch(stream_);
}

void Queue::launch(const Kernel& kernel, dim3 grid, dim3 block, std::size_t shared_bytes, void** arguments,
                   std::span<const std::size_t> sizes) {
    if (graphs_ == nullptr) return kernel.launch(grid, block, shared_bytes, arguments, stream_);
    Call& call = held_[held_count_++];
    call = {kernel, grid, block, shared_bytes, sizes, std::move(call.arguments)};
    call.arguments.clear();
    for (std::size_t i = 0; i < sizes.size(); ++i) {
        const auto* bytes = static_cast<const std::byte*>(arguments[i]);
        call.arguments.insert(call.arguments.end(), bytes, bytes + sizes[i]);
    }
    if (held_count_ == chunk_length_) send_chunk();
}

void Queue::copy(void* to, std::span<const std::byte> from) {
    check_cuda(cudaMemcpyAsync(to, from.data(), from.size(), cudaMemcpyDefault, stream()), "cudaMemcpyAsync");
    stream().wait();
}

}  // namespace easel::cu
