easel_module(web
  USES control present)
