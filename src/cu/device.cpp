#include "cu/device.h"

#include "core/fail.h"

namespace easel::cu {

std::string why_unavailable() {
    int driver = 0;
    cudaDriverGetVersion(&driver);
    if (driver == 0) return "there is no NVIDIA driver; with an NVIDIA GPU, install its driver";
    int count = 0;
    const cudaError_t status = cudaGetDeviceCount(&count);
    cudaGetLastError();
    if (status == cudaErrorInsufficientDriver) {
        return fmt::format("the NVIDIA driver supports CUDA {}.{} but this build needs CUDA {}; update the driver",
                           driver / 1000, driver % 1000 / 10, CUDART_VERSION / 1000);
    }
    if (status != cudaSuccess) {
        return fmt::format("{}; check nvidia-smi and CUDA_VISIBLE_DEVICES", cudaGetErrorString(status));
    }
    return "";
}

void use_device(int ordinal) {
    if (const std::string why = why_unavailable(); !why.empty()) fail("CUDA cannot be used: {}", why);
    int count = 0;
    check_cuda(cudaGetDeviceCount(&count), "cudaGetDeviceCount");
    if (ordinal < 0 || ordinal >= count) fail("there is no CUDA device {}; they are 0 to {}", ordinal, count - 1);
    check_cuda(cudaSetDevice(ordinal), "cudaSetDevice");
}

int attribute(cudaDeviceAttr which) {
    int device = 0;
    int value = 0;
    check_cuda(cudaGetDevice(&device), "cudaGetDevice");
    check_cuda(cudaDeviceGetAttribute(&value, which, device), "cudaDeviceGetAttribute");
    return value;
}

}  // namespace easel::cu
