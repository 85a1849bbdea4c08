easel_module(backend
  SOURCES cpu_device.cpp cpu_fibers.cpp cpu_memory.cpp device.cpp
  CUDA_SOURCES cuda_device.cpp
  USES compile cu cl
  LINKS Boost::context OpenMP::OpenMP_CXX ${CMAKE_DL_LIBS})
target_sources(easel_backend PRIVATE cpu_library.cpp)
target_include_directories(easel_backend PRIVATE ${PROJECT_SOURCE_DIR}/assets)
