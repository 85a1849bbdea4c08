easel_module(cl
  SOURCES build_log.cpp context.cpp executor.cpp kernel_info.cpp status.cpp
  USES core
  LINKS OpenCL::OpenCL)
