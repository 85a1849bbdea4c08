easel_module(engine
  SOURCES arguments.cpp camera.cpp effects.cpp engine.cpp fault_watch.cpp gallery.cpp input.cpp inspection.cpp loader.cpp
          reloader.cpp runner.cpp scene.cpp store.cpp
  USES backend io
  LINKS Threads::Threads)
