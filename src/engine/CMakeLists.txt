easel_module(engine
  SOURCES arguments.cpp camera.cpp effects.cpp engine.cpp gallery.cpp loader.cpp runner.cpp store.cpp
  USES backend io
  LINKS Threads::Threads)
