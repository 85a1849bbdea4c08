easel_module(figure
  SOURCES annotation.cpp contours.cpp legend.cpp lettering.cpp page.cpp raster.cpp ticks.cpp
  USES core
  LINKS Boost::headers)

# stb_truetype is compiled in, so users of the library do not need it. It defines functions that nothing here calls.
set_source_files_properties(lettering.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -Wno-unused-function)
target_include_directories(easel_figure SYSTEM PRIVATE ${EASEL_STB_INCLUDE_DIR})
