#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "easel/stream.h"

struct CUmod_st;
struct CUfunc_st;

namespace easel::cu {

void unload_module(CUmod_st* module);

/// A kernel, valid for as long as its Module.
class Kernel {
public:
    explicit Kernel(CUfunc_st* function) : function_(function) {}

    [[nodiscard]] int max_block_threads() const;
    [[nodiscard]] int static_shared_bytes() const;
    [[nodiscard]] int registers() const;
    /// How many such blocks fit on one multiprocessor at once.
    [[nodiscard]] int resident_blocks(int block_threads, std::size_t shared_bytes) const;

    /// Needed before a launch with more than 48 KB of shared memory.
    void allow_dynamic_shared_bytes(int bytes) const;
    void launch(dim3 grid, dim3 block, std::size_t shared_bytes, void** arguments, cudaStream_t stream) const;
    /// The same launch as a node of a graph, which follows `after` unless that is null.
    [[nodiscard]] cudaGraphNode_t add_node(cudaGraph_t graph, cudaGraphNode_t after, dim3 grid, dim3 block,
                                           std::size_t shared_bytes, void** arguments) const;
    void patch_node(cudaGraphExec_t graph, cudaGraphNode_t node, dim3 grid, dim3 block, std::size_t shared_bytes,
                    void** arguments) const;

    friend bool operator==(const Kernel&, const Kernel&) = default;

private:
    CUfunc_st* function_;
};

/// A cubin or PTX image loaded on the current device.
class Module {
public:
    explicit Module(const std::string& image);

    [[nodiscard]] Kernel kernel(const std::string& symbol) const;
    /// A variable's device memory; empty if the compiler left it out.
    [[nodiscard]] std::span<std::byte> variable(const std::string& symbol) const;

private:
    detail::Handle<CUmod_st*, unload_module> module_;
};

/// Has `stream` store `value` in mapped host memory when it gets there, without a launch.
void write_word(cudaStream_t stream, void* device_address, unsigned value);

}  // namespace easel::cu
