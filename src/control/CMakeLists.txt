easel_module(control
  SOURCES launch.cpp session.cpp
  USES engine)
