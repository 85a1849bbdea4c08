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

#ifndef THRUST_DEVICE_SYSTEM
#define THRUST_DEVICE_SYSTEM THRUST_DEVICE_SYSTEM_CPP
#endif
#ifndef QUALIFIERS
#define QUALIFIERS static inline
#endif
