easel_module(compile
  SOURCES abandon.cpp assembly.cpp assets.cpp attempts.cpp cache.cpp conditions.cpp cpp_compiler.cpp cpu_compiler.cpp
          cpu_headers.cpp cpu_rewrite.cpp crash_site.cpp cuda_compiler.cpp declarations.cpp dependencies.cpp device_code.cpp
          diagnostics.cpp dwarf.cpp dwarf_type.cpp expand.cpp gcc_preludes.cpp generate.cpp gpu_refusals.cpp
          host_outline.cpp library_build.cpp link.cpp link_errors.cpp macros.cpp nvcc.cpp nvrtc.cpp nvrtc_preamble.cpp
          piece_linker.cpp ptx_debug.cpp ptx_pieces.cpp sources.cpp tokens.cpp toolkit.cpp variables.cpp
          opencl/compiler.cpp opencl/outline.cpp opencl/pixel.cpp opencl/types.cpp opencl/unit.cpp
  USES plugin cl
  LINKS PkgConfig::EaselDw Threads::Threads ${CMAKE_DL_LIBS})
easel_embed(easel_compile asset_files assets/*.cu assets/*.cl assets/*.jpg assets/*.png assets/*.npy assets/*.gz
  src/runtime/*.h src/runtime/*.cpp include/easel/kernel.h include/easel/kernel/*.h include/easel/detail/colormaps.h
  include/easel/shader.h include/easel/shader/*.h assets/viewers/*.h)
if(EASEL_HAS_CUDA)
  set(built_with EASEL_BUILD_NVCC="${CUDAToolkit_NVCC_EXECUTABLE}" EASEL_BUILD_CUDA_MAJOR=${CUDAToolkit_VERSION_MAJOR}
    EASEL_BUILD_HOST_COMPILER="${CMAKE_CUDA_HOST_COMPILER}")
else()
  set(built_with EASEL_BUILD_NVCC="" EASEL_BUILD_CUDA_MAJOR=12 EASEL_BUILD_HOST_COMPILER="")
endif()
set_source_files_properties(toolkit.cpp PROPERTIES COMPILE_DEFINITIONS "${built_with}")

# Compiled plugins stay cached through any change to Easel but one in these files.
file(GLOB compiling_code CONFIGURE_DEPENDS *.cpp *.h ../core/*.cpp ../core/*.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${compiling_code})
set(hash "")
foreach(file IN LISTS compiling_code)
  file(SHA1 ${file} part)
  string(SHA1 hash "${hash}${part}")
endforeach()
set_source_files_properties(cache.cpp PROPERTIES COMPILE_DEFINITIONS EASEL_COMPILING_CODE_HASH="${hash}")
