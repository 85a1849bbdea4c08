easel_module(studio
  SOURCES panel.cpp param_widgets.cpp pointer.cpp preset_widgets.cpp studio.cpp
  USES control present gui
  LINKS glfw)
