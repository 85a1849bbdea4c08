easel_module(io
  SOURCES npy_write.cpp png_write.cpp write.cpp
  USES core
  LINKS PNG::PNG)
