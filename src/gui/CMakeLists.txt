easel_module(gui
  SOURCES gui.cpp
  USES gl
  LINKS glfw)
target_link_libraries(easel_gui PUBLIC PkgConfig::EaselImgui)
