easel_module(record
  SOURCES output.cpp pipeline.cpp recorder.cpp sinks.cpp
  USES engine figure
  LINKS Threads::Threads)
