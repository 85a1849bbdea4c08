# The benchmark suite, which `easel bench --suite` starts.
add_executable(easel-bench allocations.cpp check.cpp child.cpp cpu.cpp export.cpp fields.cpp groups.cpp kernels.cpp
  latency.cpp main.cpp measures.cpp memory.cpp pictures.cpp report.cpp rows.cpp saves.cpp subject.cpp)
easel_configure(easel-bench)
target_link_libraries(easel-bench PRIVATE easel_commands nlohmann_json::nlohmann_json)
set_source_files_properties(browser.cpp report.cpp PROPERTIES COMPILE_OPTIONS -O0)
set_source_files_properties(allocations.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

if(EASEL_HAS_CUDA)
  target_sources(easel-bench PRIVATE browser.cpp calls.cpp floors.cpp frames.cpp launches.cu rate.cpp specialize.cpp
    watching.cpp)
  target_link_libraries(easel-bench PRIVATE Boost::headers)
  # allocations.cpp counts these.
  foreach(function Malloc MallocHost Malloc3DArray HostAlloc HostRegister GraphicsGLRegisterBuffer GraphicsGLRegisterImage)
    target_link_options(easel-bench PRIVATE LINKER:--wrap=cuda${function})
  endforeach()
else()
  target_sources(easel-bench PRIVATE without_cuda.cpp)
endif()
