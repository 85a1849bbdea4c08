file(GLOB sources CONFIGURE_DEPENDS *.cpp)
easel_module(studio
  SOURCES ${sources}
  USES control record present gui
  LINKS glfw)
