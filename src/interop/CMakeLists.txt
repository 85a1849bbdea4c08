easel_module(interop
  CUDA_SOURCES registration.cpp
  USES gl cu)
