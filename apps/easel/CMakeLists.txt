file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(easel ${sources})
set_source_files_properties(info.cpp PROPERTIES COMPILE_OPTIONS -O0)
easel_configure(easel)
target_link_libraries(easel PRIVATE easel_studio easel_record $<TARGET_NAME_IF_EXISTS:easel_web>
  $<TARGET_NAME_IF_EXISTS:easel_bench> CLI11::CLI11 nlohmann_json::nlohmann_json)
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_DEFINITIONS EASEL_VERSION="${PROJECT_VERSION}" COMPILE_OPTIONS -O0)
