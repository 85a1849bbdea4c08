easel_module(core
  SOURCES crash.cpp display.cpp files.cpp font.cpp format.cpp hash.cpp host_array.cpp numbers.cpp
          option_names.cpp parallel.cpp process.cpp projection.cpp reduction.cpp sampling.cpp strided.cpp text.cpp
          yuv.cpp
  LINKS PkgConfig::EaselXxhash Threads::Threads)
set_source_files_properties(display.cpp reduction.cpp yuv.cpp PROPERTIES COMPILE_OPTIONS -O3)
easel_embed(easel_core script_files src/core/*.sh)

# Built in, so that the panel and figures look the same on a machine without the font. Without it, the panel has
# ImGui's own font, and figures are refused.
find_file(EASEL_FONT NAMES Inter-Regular.otf Inter-Regular.ttf DejaVuSans.ttf
  PATHS /usr/share/fonts PATH_SUFFIXES opentype/inter truetype/inter truetype/dejavu)
easel_embed(easel_core font_files ${EASEL_FONT})
