easel_module(control
  SOURCES handover.cpp launch.cpp navigator.cpp preset.cpp session.cpp
  USES engine)
