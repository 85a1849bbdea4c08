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

namespace detail {
void check_cuda_at(cudaError_t status, std::string_view call, std::string_view file, unsigned line);
}  // namespace detail

/// Throws CudaError, naming `call` and the caller's line, unless `status` is success.
#if defined(__NVCC__) && __CUDACC_VER_MAJOR__ == 12 && __CUDACC_VER_MINOR__ < 2  // These lack std::source_location.
inline void check_cuda(cudaError_t status, std::string_view call, const char* file = __builtin_FILE(),
                       unsigned line = __builtin_LINE()) {
    detail::check_cuda_at(status, call, file, line);
}
#else
void check_cuda(cudaError_t status, std::string_view call,
                std::source_location where = std::source_location::current());
#endif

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
