easel_module(compile
  SOURCES assembly.cpp assets.cpp cache.cpp cpp_compiler.cpp cpu_compiler.cpp cpu_rewrite.cpp crash_site.cpp
          declarations.cpp device_code.cpp diagnostics.cpp dwarf.cpp dwarf_type.cpp generate.cpp sources.cpp tokens.cpp
  CUDA_SOURCES cuda_compiler.cpp nvrtc.cpp toolkit.cpp
  USES plugin
  LINKS PkgConfig::EaselDw ${CMAKE_DL_LIBS})
easel_embed(easel_compile asset_files assets/*.cu assets/*.cl assets/*.h assets/*.jpg assets/*.png assets/*.npy assets/*.gz
  include/easel/kernel.h include/easel/kernel/*.h include/easel/detail/colormaps.h)
if(EASEL_HAS_CUDA)
  target_include_directories(easel_compile SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  set_source_files_properties(toolkit.cpp PROPERTIES COMPILE_DEFINITIONS EASEL_BUILD_NVCC="${CUDAToolkit_NVCC_EXECUTABLE}")
endif()
