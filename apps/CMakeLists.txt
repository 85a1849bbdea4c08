add_subdirectory(easel)
add_subdirectory(bench)

# The short programs that use the library.
if(PROJECT_IS_TOP_LEVEL)
  file(GLOB programs CONFIGURE_DEPENDS */CMakeLists.txt)
  list(FILTER programs EXCLUDE REGEX "/(easel|bench)/CMakeLists.txt$")
  foreach(program IN LISTS programs)
    cmake_path(GET program PARENT_PATH folder)
    add_subdirectory(${folder})
  endforeach()
endif()
