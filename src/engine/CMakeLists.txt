easel_module(engine
  SOURCES arguments.cpp camera.cpp effects.cpp engine.cpp fault_watch.cpp gallery.cpp input.cpp inspection.cpp loader.cpp
          reloader.cpp runner.cpp store.cpp
  USES backend io
  LINKS Threads::Threads)
target_sources(easel_engine PRIVATE scene.cpp)
