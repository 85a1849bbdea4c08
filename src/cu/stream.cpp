#include "easel/stream.h"

#include "core/fail.h"
#include "cu/device.h"
#include "cu/event.h"
#include "easel/detail/linear.h"

namespace easel {

void check_cuda(cudaError_t status, std::string_view call, std::source_location where) {
    detail::check_cuda_at(status, call, where.file_name(), where.line());
}

void detail::check_cuda_at(cudaError_t status, std::string_view call, std::string_view file, unsigned line) {
    if (status == cudaSuccess) return;
    // Otherwise the next launch check would report this error again.
    cudaGetLastError();
    if (status == cudaErrorInsufficientDriver || status == cudaErrorNoDevice) {
        const std::string why = cu::why_unavailable();
        if (!why.empty()) throw CudaError("CUDA cannot be used: " + why, status);
    }
    const std::string advice = status == cudaErrorLaunchTimeout ? fmt::format(". That is {}", cu::watchdog_advice) : "";
    throw CudaError(fmt::format("{}: {} ({}, at {}:{}){}", call, cudaGetErrorString(status), cudaGetErrorName(status),
                                file.substr(file.rfind('/') + 1), line, advice),
                    status);
}

Stream::Stream() { check_cuda(cudaStreamCreateWithFlags(stream_.out(), cudaStreamNonBlocking), "cudaStreamCreate"); }

void Stream::wait() const { detail::wait_for(*this); }

namespace cu {

Event::Event() { check_cuda(cudaEventCreate(event_.out()), "cudaEventCreate"); }

void Event::record(cudaStream_t stream) { check_cuda(cudaEventRecord(event_.get(), stream), "cudaEventRecord"); }

double Event::elapsed_ms_since(const Event& start) const {
    float elapsed_ms = 0;
    check_cuda(cudaEventElapsedTime(&elapsed_ms, start.event_.get(), event_.get()), "cudaEventElapsedTime");
    return elapsed_ms;
}

}  // namespace cu
}  // namespace easel
