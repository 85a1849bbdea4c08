# Has the .cu files of whatever links TARGET compiled as C++20. A target that sets no CUDA standard takes its C++ one.
function(easel_require_cuda_20 target)
  if(CMAKE_VERSION VERSION_LESS 3.25.2)
    # These releases predate nvcc's C++20 flag. The cache carries it to the folders of an enclosing project.
    set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20 CACHE INTERNAL "")
    set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20 CACHE INTERNAL "")
    return()
  endif()
  # The feature is an error in a folder that has not enabled CUDA, once another folder has.
  get_directory_property(features DIRECTORY ${CMAKE_SOURCE_DIR} DEFINITION CMAKE_CUDA_COMPILE_FEATURES)
  if(cuda_std_20 IN_LIST features)
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_COMPILE_FEATURES $<BUILD_INTERFACE:cuda_std_20>)
  endif()
endfunction()
