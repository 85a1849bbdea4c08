easel_module(interop
  CUDA_SOURCES buffer_resource.cpp registration.cpp resource.cpp shared.cpp texture_resource.cpp
  USES gl cu)
