easel_module(record
  SOURCES output.cpp overseer.cpp pipeline.cpp provenance.cpp recorder.cpp render.cpp replay.cpp shard.cpp sinks.cpp
          sweep.cpp
  USES control present
  LINKS Threads::Threads)
