easel_module(cu
  CUDA_SOURCES array.cpp context.cpp device.cpp display.cu fill.cu matrix.cpp memory.cpp module.cpp queue.cpp reducer.cu
               stream.cpp texture.cpp triple_buffer.cu
  USES core
  LINKS ${CMAKE_DL_LIBS})
if(EASEL_HAS_CUDA)
  target_link_libraries(easel_cu PUBLIC CUDA::cudart_static)
  target_compile_options(easel_cu PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr>)
endif()
