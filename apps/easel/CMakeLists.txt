add_executable(easel command_line.cpp doctor.cpp list.cpp main.cpp run.cpp)
easel_configure(easel)
target_link_libraries(easel PRIVATE easel_studio easel_record CLI11::CLI11)
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_DEFINITIONS EASEL_VERSION="${PROJECT_VERSION}" COMPILE_OPTIONS -O0)
