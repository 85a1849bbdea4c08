add_subdirectory(easel)

# The benchmarks, and the short programs that use the library.
if(PROJECT_IS_TOP_LEVEL)
  file(GLOB programs CONFIGURE_DEPENDS */CMakeLists.txt)
  list(REMOVE_ITEM programs ${CMAKE_CURRENT_SOURCE_DIR}/easel/CMakeLists.txt)
  foreach(program IN LISTS programs)
    cmake_path(GET program PARENT_PATH folder)
    add_subdirectory(${folder})
  endforeach()
endif()
