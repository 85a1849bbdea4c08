file(GLOB sources CONFIGURE_DEPENDS *.cpp)
easel_module(web
  SOURCES ${sources}
  USES control present
  LINKS Boost::headers nlohmann_json::nlohmann_json Threads::Threads)
# Its headers include libvpx's.
target_link_libraries(easel_web PUBLIC PkgConfig::EaselVpx)
easel_embed(easel_web page_files assets/web/*)
# These are almost all templates, and none touches a pixel.
set_source_files_properties(commands.cpp messages.cpp public_url.cpp server.cpp PROPERTIES COMPILE_OPTIONS -O0)
