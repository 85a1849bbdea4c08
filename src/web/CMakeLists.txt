easel_module(web
  SOURCES drawing_json.cpp encoder.cpp listener.cpp messages.cpp page.cpp pointer_queue.cpp relay.cpp routes.cpp server.cpp
          service.cpp
  USES control present
  LINKS Boost::headers nlohmann_json::nlohmann_json Threads::Threads)
easel_embed(easel_web page_files assets/web/*)
# Both are almost all templates, and neither touches a pixel.
set_source_files_properties(messages.cpp server.cpp PROPERTIES COMPILE_OPTIONS -O0)
