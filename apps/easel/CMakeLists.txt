# All but `main` is a library, which the benchmark suite and the tests link too.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main.cpp$")
add_library(easel_commands STATIC ${sources})
easel_configure(easel_commands)
target_include_directories(easel_commands PUBLIC .)
target_link_libraries(easel_commands PUBLIC easel_api PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
set_source_files_properties(command_line.cpp info.cpp profile_text.cpp PROPERTIES COMPILE_OPTIONS -O0)
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_DEFINITIONS EASEL_VERSION="${PROJECT_VERSION}")

add_executable(easel main.cpp)
easel_configure(easel)
target_link_libraries(easel PRIVATE easel_commands)
