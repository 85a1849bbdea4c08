easel_module(backend
  SOURCES absent_gpu.cpp cpu_device.cpp cpu_fibers.cpp cpu_memory.cpp cpu_services.cpp device.cpp guarded_memory.cpp
          host_reducer.cpp opencl_device.cpp plugin_library.cpp
  CUDA_SOURCES cuda_device.cpp cuda_library.cpp
  USES compile cu cl
  LINKS Boost::context OpenCL::OpenCL ${CMAKE_DL_LIBS})
