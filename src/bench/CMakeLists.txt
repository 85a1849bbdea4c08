easel_module(bench
  USES record studio)
