easel_module(core
  SOURCES crash.cpp display.cpp files.cpp format.cpp hash.cpp host_array.cpp numbers.cpp option_names.cpp
          parallel.cpp process.cpp projection.cpp reduction.cpp sampling.cpp strided.cpp text.cpp
  LINKS PkgConfig::EaselXxhash Threads::Threads)
set_source_files_properties(display.cpp reduction.cpp PROPERTIES COMPILE_OPTIONS -O3)
easel_embed(easel_core script_files src/core/*.sh)
