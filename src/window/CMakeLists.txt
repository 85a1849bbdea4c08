easel_module(window
  SOURCES window.cpp
  USES interop gui
  LINKS glfw)
