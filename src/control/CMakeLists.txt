easel_module(control
  SOURCES handover.cpp launch.cpp log.cpp navigator.cpp preferences.cpp preset.cpp reporter.cpp session.cpp workspace.cpp
  USES engine
  LINKS Threads::Threads)
