#pragma once

#include <cuda_runtime_api.h>

#include <source_location>
#include <string_view>

#include "easel/detail/handle.h"
#include "easel/error.h"

namespace easel {

/// A failed CUDA call.
class CudaError : public Error {
public:
    CudaError(const std::string& message, cudaError_t status) : Error(message), status_(status) {}
    [[nodiscard]] cudaError_t status() const { return status_; }

private:
    cudaError_t status_;
};

/// Throws CudaError, naming `call` and the caller's line, unless `status` is success.
void check_cuda(cudaError_t status, std::string_view call,
                std::source_location where = std::source_location::current());

/// A stream on the current device that does not synchronize with the default stream.
class Stream {
public:
    Stream();

    operator cudaStream_t() const { return stream_.get(); }
    /// Blocks until the stream is idle. Throws if a kernel on it failed.
    void wait() const;

private:
    detail::Handle<cudaStream_t, cudaStreamDestroy> stream_;
};

}  // namespace easel
