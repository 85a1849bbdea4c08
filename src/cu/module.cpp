#include "cu/module.h"

#include <cuda.h>

#include "core/shared_library.h"

namespace easel::cu {
namespace {

/// The driver calls that the runtime has no equal of. libcuda is opened late, so that the program starts without it.
struct Driver {
    SharedLibrary library{"libcuda.so.1", RTLD_NOW | RTLD_NODELETE};
    decltype(cuModuleLoadData)* load = library.get<decltype(cuModuleLoadData)>("cuModuleLoadData");
    decltype(cuModuleUnload)* unload = library.get<decltype(cuModuleUnload)>("cuModuleUnload");
    decltype(cuModuleGetFunction)* function = library.get<decltype(cuModuleGetFunction)>("cuModuleGetFunction");
    decltype(cuModuleGetGlobal)* global = library.get<decltype(cuModuleGetGlobal)>("cuModuleGetGlobal_v2");
    decltype(cuFuncGetAttribute)* get_attribute = library.get<decltype(cuFuncGetAttribute)>("cuFuncGetAttribute");
    decltype(cuFuncSetAttribute)* set_attribute = library.get<decltype(cuFuncSetAttribute)>("cuFuncSetAttribute");
    using Occupancy = decltype(cuOccupancyMaxActiveBlocksPerMultiprocessor);
    Occupancy* occupancy = library.get<Occupancy>("cuOccupancyMaxActiveBlocksPerMultiprocessor");
    decltype(cuLaunchKernel)* launch = library.get<decltype(cuLaunchKernel)>("cuLaunchKernel");
    decltype(cuGraphAddKernelNode)* add_node = library.get<decltype(cuGraphAddKernelNode)>("cuGraphAddKernelNode_v2");
    using Patch = decltype(cuGraphExecKernelNodeSetParams);
    Patch* patch_node = library.get<Patch>("cuGraphExecKernelNodeSetParams_v2");
    decltype(cuStreamWriteValue32)* write = library.get<decltype(cuStreamWriteValue32)>("cuStreamWriteValue32_v2");
};

const Driver& driver() {
    static const Driver instance;
    return instance;
}

// The runtime numbers its errors as the driver does.
void check(CUresult status, std::string_view call, std::source_location where = std::source_location::current()) {
    check_cuda(static_cast<cudaError_t>(status), call, where);
}

int attribute_of(CUfunction function, CUfunction_attribute which) {
    int value = 0;
    check(driver().get_attribute(&value, which, function), "cuFuncGetAttribute");
    return value;
}

CUDA_KERNEL_NODE_PARAMS node_of(CUfunction function, dim3 grid, dim3 block, std::size_t shared_bytes,
                                void** arguments) {
    return {function, grid.x, grid.y, grid.z, block.x, block.y, block.z, static_cast<unsigned>(shared_bytes),
            arguments};
}

}  // namespace

void unload_module(CUmod_st* module) { driver().unload(module); }

int Kernel::max_block_threads() const { return attribute_of(function_, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK); }

int Kernel::static_shared_bytes() const { return attribute_of(function_, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES); }

int Kernel::registers() const { return attribute_of(function_, CU_FUNC_ATTRIBUTE_NUM_REGS); }

int Kernel::resident_blocks(int block_threads, std::size_t shared_bytes) const {
    int blocks = 0;
    check(driver().occupancy(&blocks, function_, block_threads, shared_bytes),
          "cuOccupancyMaxActiveBlocksPerMultiprocessor");
    return blocks;
}

void Kernel::allow_dynamic_shared_bytes(int bytes) const {
    check(driver().set_attribute(function_, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, bytes),
          "cuFuncSetAttribute");
}

void Kernel::launch(dim3 grid, dim3 block, std::size_t shared_bytes, void** arguments, cudaStream_t stream) const {
    check(driver().launch(function_, grid.x, grid.y, grid.z, block.x, block.y, block.z,
                          static_cast<unsigned>(shared_bytes), stream, arguments, nullptr),
          "cuLaunchKernel");
}

cudaGraphNode_t Kernel::add_node(cudaGraph_t graph, cudaGraphNode_t after, dim3 grid, dim3 block,
                                 std::size_t shared_bytes, void** arguments) const {
    const CUDA_KERNEL_NODE_PARAMS launch = node_of(function_, grid, block, shared_bytes, arguments);
    CUgraphNode node = nullptr;
    const bool follows = after != nullptr;
    check(driver().add_node(&node, graph, follows ? &after : nullptr, follows ? 1 : 0, &launch),
          "cuGraphAddKernelNode");
    return node;
}

void Kernel::patch_node(cudaGraphExec_t graph, cudaGraphNode_t node, dim3 grid, dim3 block, std::size_t shared_bytes,
                        void** arguments) const {
    const CUDA_KERNEL_NODE_PARAMS launch = node_of(function_, grid, block, shared_bytes, arguments);
    check(driver().patch_node(graph, node, &launch), "cuGraphExecKernelNodeSetParams");
}

Module::Module(const std::string& image) { check(driver().load(module_.out(), image.c_str()), "cuModuleLoadData"); }

Kernel Module::kernel(const std::string& symbol) const {
    CUfunction function = nullptr;
    check(driver().function(&function, module_.get(), symbol.c_str()), "finding the kernel " + symbol);
    return Kernel(function);
}

std::span<std::byte> Module::variable(const std::string& symbol) const {
    CUdeviceptr address = 0;
    std::size_t size = 0;
    const CUresult status = driver().global(&address, &size, module_.get(), symbol.c_str());
    if (status == CUDA_ERROR_NOT_FOUND) return {};
    check(status, "cuModuleGetGlobal");
    return {reinterpret_cast<std::byte*>(address), size};
}

void write_word(cudaStream_t stream, void* device_address, unsigned value) {
    check(driver().write(stream, reinterpret_cast<CUdeviceptr>(device_address), value, 0), "cuStreamWriteValue32");
}

}  // namespace easel::cu
