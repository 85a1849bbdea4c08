# Sets EASEL_HAS_CUDA, and enables the CUDA language when a toolkit is there and works.
include(${CMAKE_CURRENT_LIST_DIR}/ChooseNvcc.cmake)

set(EASEL_HAS_CUDA OFF)
if(EASEL_CUDA)
  set(objections "")
  if(CMAKE_DISABLE_FIND_PACKAGE_CUDAToolkit)
    set(has_compiler OFF)
  elseif(CMAKE_CUDA_COMPILER_LOADED OR (CMAKE_CUDA_COMPILER AND "$CACHE{EASEL_HAS_CUDA}"))
    set(has_compiler ON)
  else()
    easel_choose_nvcc(has_compiler objections)
  endif()
  if(has_compiler)
    if(PROJECT_IS_TOP_LEVEL AND NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS}
       AND CMAKE_VERSION VERSION_GREATER_EQUAL 3.23)
      set(CMAKE_CUDA_ARCHITECTURES all-major CACHE STRING "GPUs that the built-in kernels are compiled for")
    endif()
    enable_language(CUDA)
    # Only nvcc's own folders are searched. Otherwise CMake prefers the runtime of any toolkit in the system's folders,
    # and links with the libstdc++ of nvcc's GCC, which may be older than the C++ compiler's.
    set(CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES ${CMAKE_CUDA_HOST_IMPLICIT_LINK_DIRECTORIES})
    find_library(CUDA_CUDART cudart PATHS ${CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES} NO_DEFAULT_PATH)
    find_library(CUDA_cudart_static_LIBRARY cudart_static PATHS ${CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES} NO_DEFAULT_PATH)
    find_package(CUDAToolkit 12.0 QUIET)
  endif()
  if(has_compiler AND CUDAToolkit_FOUND)
    set(CMAKE_CUDA_STANDARD 20)
    set(EASEL_HAS_CUDA ON)
  else()
    message(NOTICE "No CUDA Toolkit 12 or later was found that works here, so kernels will not run on NVIDIA's CUDA. "
                   "Install one from https://developer.nvidia.com/cuda-downloads and build again; set CUDA_HOME if it "
                   "is not in /usr/local/cuda.")
    # Installing a toolkit or a GCC has the next build run CMake again.
    file(GLOB compilers CONFIGURE_DEPENDS /usr/local/cuda*/bin/nvcc /opt/cuda/bin/nvcc /usr/bin/nvcc /usr/bin/g++-*)
  endif()
  if(objections)
    message(NOTICE "${objections}")
  endif()
endif()
set(EASEL_HAS_CUDA ${EASEL_HAS_CUDA} CACHE INTERNAL "For an enclosing project to read")
