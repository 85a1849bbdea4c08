easel_module(bench
  SOURCES allocations.cpp check.cpp child.cpp cpu.cpp export.cpp fields.cpp figure.cpp groups.cpp kernels.cpp latency.cpp
          memory.cpp pictures.cpp profile.cpp report.cpp rows.cpp subject.cpp suite.cpp
  CUDA_SOURCES floors.cpp frames.cpp launches.cu
  USES record studio
  LINKS nlohmann_json::nlohmann_json)
set_source_files_properties(report.cpp PROPERTIES COMPILE_OPTIONS -O0)
if(EASEL_HAS_CUDA)
  # allocations.cpp counts these.
  foreach(function Malloc MallocHost Malloc3DArray HostAlloc HostRegister GraphicsGLRegisterBuffer GraphicsGLRegisterImage)
    target_link_options(easel_bench INTERFACE LINKER:--wrap=cuda${function})
  endforeach()
  target_link_options(easel_bench INTERFACE LINKER:--undefined=__wrap_cudaMalloc)
else()
  target_sources(easel_bench PRIVATE without_cuda.cpp)
endif()
