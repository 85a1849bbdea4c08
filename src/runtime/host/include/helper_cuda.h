#pragma once

// Stands in for the header of NVIDIA's samples, for a program that has no copy of it.

#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <type_traits>

#define checkCudaErrors(call) easel_check(call, #call, __FILE__, __LINE__)
#define getLastCudaError(what) easel_check(cudaGetLastError(), what, __FILE__, __LINE__)

/// Each of the toolkit's libraries has a status of its own, and 0 is success in all.
template <class Status>
void easel_check(Status status, const char* what, const char* file, int line) {
    if (static_cast<int>(status) == 0) return;
    if constexpr (std::is_same_v<Status, cudaError_t>) {
        fprintf(stderr, "%s:%d: %s: %s\n", file, line, what, cudaGetErrorString(status));
    } else {
        fprintf(stderr, "%s:%d: %s: status %d\n", file, line, what, static_cast<int>(status));
    }
    exit(EXIT_FAILURE);
}

inline int gpuGetMaxGflopsDeviceId() {
    int device = 0;
    cudaGetDevice(&device);
    return device;
}

inline int findCudaDevice(int /*count*/, const char** /*words*/) { return gpuGetMaxGflopsDeviceId(); }

#ifndef MAX
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#endif
