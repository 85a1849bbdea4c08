easel_module(gui
  SOURCES gui.cpp
  USES gl
  LINKS glfw)
target_link_libraries(easel_gui PUBLIC PkgConfig::EaselImgui)

# Built in, so that the panel looks the same on a machine without the font. Without it, ImGui's own font is used.
find_file(EASEL_FONT NAMES Inter-Regular.otf Inter-Regular.ttf DejaVuSans.ttf
  PATHS /usr/share/fonts PATH_SUFFIXES opentype/inter truetype/inter truetype/dejavu)
easel_embed(easel_gui font_files ${EASEL_FONT})
