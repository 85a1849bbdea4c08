add_subdirectory(easel)
if(EASEL_HAS_CUDA AND PROJECT_IS_TOP_LEVEL)
  add_subdirectory(benchmarks)
endif()
