file(GLOB sources CONFIGURE_DEPENDS *.cpp)
easel_module(api
  SOURCES ${sources}
  USES studio web
  LINKS Threads::Threads)
