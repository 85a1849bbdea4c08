file(GLOB sources CONFIGURE_DEPENDS *.cpp)
easel_module(control
  SOURCES ${sources}
  USES source
  LINKS Threads::Threads)
