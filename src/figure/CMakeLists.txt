easel_module(figure
  SOURCES annotation.cpp contours.cpp font.cpp legend.cpp page.cpp raster.cpp ticks.cpp
  USES core
  LINKS Boost::headers)

# stb_truetype is compiled in, so users of the library do not need it. It defines functions that nothing here calls.
set_source_files_properties(font.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -Wno-unused-function)
target_include_directories(easel_figure SYSTEM PRIVATE ${EASEL_STB_INCLUDE_DIR})

# Built in, so that the panel and figures look the same on a machine without the font. Without it, the panel has
# ImGui's own font, and figures are refused.
find_file(EASEL_FONT NAMES Inter-Regular.otf Inter-Regular.ttf DejaVuSans.ttf
  PATHS /usr/share/fonts PATH_SUFFIXES opentype/inter truetype/inter truetype/dejavu)
easel_embed(easel_figure font_files ${EASEL_FONT})
