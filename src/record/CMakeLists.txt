easel_module(record
  SOURCES pipeline.cpp recorder.cpp sinks.cpp
  USES engine figure
  LINKS Threads::Threads)
