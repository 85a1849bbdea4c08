easel_module(record
  SOURCES render.cpp
  USES control present)
