# Sets EASEL_HAS_CUDA, and enables the CUDA language when a toolkit is there.
set(EASEL_HAS_CUDA OFF)
if(EASEL_CUDA)
  find_package(CUDAToolkit 12.0 QUIET)
  if(CUDAToolkit_FOUND AND CUDAToolkit_NVCC_EXECUTABLE)
    if(NOT CMAKE_CUDA_COMPILER)
      set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE} CACHE FILEPATH "CUDA compiler" FORCE)
    endif()
    if(PROJECT_IS_TOP_LEVEL AND NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS}
       AND CMAKE_VERSION VERSION_GREATER_EQUAL 3.23)
      set(CMAKE_CUDA_ARCHITECTURES all-major CACHE STRING "GPUs that the built-in kernels are compiled for")
    endif()
    enable_language(CUDA)
    set(CMAKE_CUDA_STANDARD 20)
    set(EASEL_HAS_CUDA ON)
  else()
    message(NOTICE "No CUDA Toolkit 12 or later was found, so kernels will not run on NVIDIA's CUDA. Install it from "
                   "https://developer.nvidia.com/cuda-downloads and build again; set CUDAToolkit_ROOT if it is not in "
                   "/usr/local/cuda.")
  endif()
endif()
set(EASEL_HAS_CUDA ${EASEL_HAS_CUDA} CACHE INTERNAL "For an enclosing project to read")
