file(GLOB sources CONFIGURE_DEPENDS *.cpp)
easel_module(engine
  SOURCES ${sources}
  USES backend io
  LINKS Threads::Threads)
