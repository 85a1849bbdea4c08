add_executable(easel command_line.cpp create.cpp doctor.cpp info.cpp list.cpp main.cpp run.cpp settings_writer.cpp
  supervisor.cpp)
set_source_files_properties(info.cpp PROPERTIES COMPILE_OPTIONS -O0)
easel_configure(easel)
target_link_libraries(easel PRIVATE easel_studio easel_record CLI11::CLI11 nlohmann_json::nlohmann_json)
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_DEFINITIONS EASEL_VERSION="${PROJECT_VERSION}" COMPILE_OPTIONS -O0)
