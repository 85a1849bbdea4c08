file(GLOB sources CONFIGURE_DEPENDS *.cpp)
easel_module(source
  SOURCES ${sources}
  USES engine figure
  LINKS Threads::Threads)
