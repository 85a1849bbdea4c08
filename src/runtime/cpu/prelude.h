#pragma once

// Precedes a plugin's code on the CPU, and makes CUDA C++ plain C++. src/compile/cpu_rewrite.h does the rest.

// nvcc includes these too.
#include <assert.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "library_maths.h"

#define EASEL_CPU 1
#define __CUDACC__ 1
#define __CUDA_ARCH__ 750
#define CUDA_VERSION 12000
#define CUDART_VERSION 12000

// The two alignments are marks: they are how the debug information tells kernels and constants from the rest.
#ifdef EASEL_SIGNATURES
#define __global__ __attribute__((used, aligned(128)))
#define __constant__ __attribute__((used, aligned(512)))
#else
#define __global__
#define __constant__
#endif
#define __device__
#define __host__
#define __managed__
#define __grid_constant__
#define __device_builtin__
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_assume(condition) static_cast<void>(0)

#include "vectors.h"

#include "block.h"

#include "atomics.h"
#ifdef EASEL_HOST_CODE
#include "host/runtime_api.h"
#else
#include "host_api.h"
#endif
#include "intrinsics.h"
#include "textures.h"
#include "warp.h"

#include "entry.h"
