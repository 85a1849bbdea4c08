# Imports Dear ImGui as PkgConfig::EaselImgui. Upstream has no build system, so each distribution has its own layout,
# and only some add a pkg-config file. ImGui's CMake package is not used: where there is one, it wants SDL and Vulkan.
find_package(PkgConfig QUIET)
pkg_check_modules(EaselImgui QUIET imgui)
find_path(EASEL_IMGUI_INCLUDE_DIR imgui.h HINTS ${EaselImgui_INCLUDE_DIRS} PATH_SUFFIXES imgui)
find_library(EASEL_IMGUI_LIBRARY imgui HINTS ${EaselImgui_LIBRARY_DIRS})
if(NOT EASEL_IMGUI_INCLUDE_DIR OR NOT EASEL_IMGUI_LIBRARY)
  return()
endif()

if(EASEL_IMGUI_INCLUDE_DIR IN_LIST EaselImgui_INCLUDE_DIRS)
  pkg_check_modules(EaselImgui QUIET IMPORTED_TARGET imgui)
else()
  add_library(PkgConfig::EaselImgui INTERFACE IMPORTED)
  target_include_directories(PkgConfig::EaselImgui INTERFACE ${EASEL_IMGUI_INCLUDE_DIR})
  target_link_libraries(PkgConfig::EaselImgui INTERFACE ${EASEL_IMGUI_LIBRARY})
endif()
