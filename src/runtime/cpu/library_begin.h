// Precedes a header of Thrust or cuRAND, which then compiles as it does for a plain C++ compiler. library_end.h follows
// it. Each may be included many times.

#pragma push_macro("__CUDACC__")
#pragma push_macro("__CUDA_ARCH__")
#pragma push_macro("threadIdx")
#pragma push_macro("blockIdx")
#pragma push_macro("blockDim")
#undef __CUDACC__
#undef __CUDA_ARCH__
// cuRAND declares these for a generator that the host cannot run.
#undef threadIdx
#undef blockIdx
#define blockDim easel_curand_block_dim
#define threadIdx easel_curand_thread_idx

#ifndef EASEL_LIBRARY_SETTINGS
#define EASEL_LIBRARY_SETTINGS
#undef THRUST_DEVICE_SYSTEM
#define THRUST_DEVICE_SYSTEM THRUST_DEVICE_SYSTEM_CPP
// Their headers would bring the toolkit's own vector types.
#define CCCL_DISABLE_FP16_SUPPORT
#define CCCL_DISABLE_BF16_SUPPORT
#define CCCL_DISABLE_NVFP8_SUPPORT
#define CCCL_DISABLE_NVFP6_SUPPORT
#define CCCL_DISABLE_NVFP4_SUPPORT
#define QUALIFIERS static inline
#define __NV_SILENCE_DEPRECATION_BEGIN
#define __NV_SILENCE_DEPRECATION_END
enum libraryPropertyType { MAJOR_VERSION, MINOR_VERSION, PATCH_LEVEL };
#endif
