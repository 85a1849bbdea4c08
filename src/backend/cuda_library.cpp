#include "backend/cuda_library.h"

namespace easel::backend {

CudaLibrary::CudaLibrary(const std::string& image) {
    check_cuda(cudaStreamCreate(stream_.out()), "cudaStreamCreate");
    check_cuda(cudaEventCreateWithFlags(event_.out(), cudaEventDisableTiming), "cudaEventCreate");
    library_ = std::make_unique<PluginLibrary>(image, true);
}

CudaLibrary::~CudaLibrary() {
    // After a fault every call fails, and destructors such as Thrust's would throw.
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks)
    if (cudaDeviceSynchronize() != cudaSuccess) std::ignore = library_.release();
}

cu::Kernel CudaLibrary::kernel(const std::string& symbol) const {
    cudaFunction_t function = nullptr;
    const auto find = library_->get<decltype(cudaGetFuncBySymbol)>("cudaGetFuncBySymbol");
    check_cuda(find(&function, library_->get<const easel_host::Kernel>(symbol)->function), "finding a kernel");
    return cu::Kernel(function);
}

std::vector<std::size_t> CudaLibrary::argument_sizes(const std::string& kernel) const {
    return sizes_up_to_zero(library_->get<const easel_host::Kernel>(kernel)->argument_sizes);
}

std::span<std::byte> CudaLibrary::variable(const std::string& symbol) const {
    return on_device(*library_->get<const void* const>(symbol));
}

std::span<std::byte> CudaLibrary::on_device(const void* on_host) const {
    void* address = nullptr;
    std::size_t size = 0;
    check_cuda(library_->get<cudaError_t(void**, const void*)>("cudaGetSymbolAddress")(&address, on_host),
               "cudaGetSymbolAddress");
    check_cuda(library_->get<cudaError_t(std::size_t*, const void*)>("cudaGetSymbolSize")(&size, on_host),
               "cudaGetSymbolSize");
    return {static_cast<std::byte*>(address), size};
}

easel_host::Thunk* CudaLibrary::find_thunk(const std::string& symbol) const {
    return library_->get<easel_host::Thunk>(symbol);
}

void CudaLibrary::order(cudaStream_t first, cudaStream_t then) const {
    check_cuda(cudaEventRecord(event_.get(), first), "cudaEventRecord");
    check_cuda(cudaStreamWaitEvent(then, event_.get()), "cudaStreamWaitEvent");
}

// The default stream waits for each of the code's streams, and they wait for it.
void CudaLibrary::call(easel_host::Thunk* thunk, const plugin::Step& step, void** arguments, cudaStream_t queue) const {
    order(queue, cudaStreamLegacy);
    try {
        library_->call(thunk, step, arguments);
    } catch (const Error&) {
        order(cudaStreamLegacy, queue);
        throw;
    }
    order(cudaStreamLegacy, queue);
}

}  // namespace easel::backend
