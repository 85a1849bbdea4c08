#pragma once

// The C interface, at the version that every driver has, and its one checked call.

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <string>
#include <string_view>

#include "easel/opencl.h"

namespace easel::cl {

/// Why `devices()` is empty, with the fix.
[[nodiscard]] std::string no_device_message();

/// An extent as the image calls take it.
[[nodiscard]] inline std::array<std::size_t, 3> region_of(Extent extent) {
    const auto [width, height, depth] = extent;
    return {static_cast<std::size_t>(width), static_cast<std::size_t>(height), static_cast<std::size_t>(depth)};
}

/// As in `CL_INVALID_VALUE (-30)`.
[[nodiscard]] std::string status_name(cl_int status);

/// Throws StatusError, naming `call`, the status and its likely cause, unless `status` is success.
void check(cl_int status, std::string_view call);

/// A property of fixed size, from one of the clGet...Info calls.
template <class T, class Query, class... Subject>
[[nodiscard]] T query(std::string_view call, Query get, Subject... subject) {
    T value{};
    check(get(subject..., sizeof value, &value, nullptr), call);  // NOLINT(bugprone-sizeof-expression)
    return value;
}

template <class T>
[[nodiscard]] T device_info(cl_device_id device, cl_device_info name) {
    return query<T>("clGetDeviceInfo", clGetDeviceInfo, device, name);
}

template <class T>
[[nodiscard]] T kernel_info(cl_kernel kernel, cl_kernel_work_group_info name) {
    return query<T>("clGetKernelWorkGroupInfo", clGetKernelWorkGroupInfo, kernel, nullptr, name);
}

}  // namespace easel::cl
