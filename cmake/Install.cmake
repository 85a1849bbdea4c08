# The install rules and the CMake package. Sets library_packages, the Debian packages that linking the library needs.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# Sets OWN to the targets in ROOT and those of the project that they link, however indirectly, and IMPORTED to those from outside.
function(easel_linked_targets root own imported)
  set(pending ${root})
  set(inside "")
  set(outside "")
  while(pending)
    list(POP_FRONT pending name)
    if(name MATCHES "^easel_")
      if(TARGET ${name} AND NOT name IN_LIST inside)
        list(APPEND inside ${name})
        get_property(links TARGET ${name} PROPERTY INTERFACE_LINK_LIBRARIES)
        # The names may lie inside generator expressions.
        string(REGEX MATCHALL "[A-Za-z0-9_+-]+(::[A-Za-z0-9_+-]+)*" names "${links}")
        list(APPEND pending ${names})
      endif()
    elseif(TARGET ${name} OR name MATCHES "::")
      list(APPEND outside ${name})
    endif()
  endwhile()
  list(REMOVE_DUPLICATES outside)
  set(${own} ${inside} PARENT_SCOPE)
  set(${imported} ${outside} PARENT_SCOPE)
endfunction()

# Sets OUT to the code that finds the imported targets in ARGN, and adds their Debian packages to library_packages.
function(easel_finding_code out)
  set(library_dependencies ${ARGN})
  # The package checks the toolkit's version itself.
  list(FILTER library_dependencies EXCLUDE REGEX "^CUDA::")
  set(find_dependencies "")
  foreach(dependency IN LISTS library_dependencies)
    get_property(known GLOBAL PROPERTY EASEL_FIND_${dependency} SET)
    set(key ${dependency})
    if(NOT known AND NOT dependency MATCHES "^PkgConfig::")
      string(REGEX REPLACE "::.*" "" key ${dependency})
    endif()
    get_property(code GLOBAL PROPERTY EASEL_FIND_${key})
    get_property(packages GLOBAL PROPERTY EASEL_DEBIAN_${key})
    if(NOT code)
      message(FATAL_ERROR "The library links ${dependency}, which needs a line in cmake/Dependencies.cmake.")
    endif()
    string(APPEND find_dependencies
      "  if(NOT TARGET ${dependency})\n    ${code}\n  endif()\n"
      "  if(NOT TARGET ${dependency})\n"
      "    string(APPEND problems \"${dependency} was not found. On Debian or Ubuntu, install: ${packages}\\n\")\n"
      "  endif()\n")
    separate_arguments(packages)
    list(APPEND library_packages ${packages})
  endforeach()
  set(${out} "${find_dependencies}" PARENT_SCOPE)
  set(library_packages ${library_packages} PARENT_SCOPE)
endfunction()

# Viewer and Plugin need more than the rest of the library does, and a project that uses neither can do without that.
easel_linked_targets(easel_library library_targets viewer_dependencies)
get_target_property(basic_modules easel_library INTERFACE_LINK_LIBRARIES)
string(REGEX MATCHALL "easel_[a-z]+" basic_modules "${basic_modules}")
list(REMOVE_ITEM basic_modules easel_api)
easel_linked_targets("${basic_modules}" basic_targets basic_dependencies)
list(REMOVE_ITEM viewer_dependencies ${basic_dependencies})
set(library_packages "")
easel_finding_code(find_dependencies ${basic_dependencies})
easel_finding_code(find_viewer_dependencies ${viewer_dependencies})

# The modules keep their names, since an export does not rename inside $<TARGET_NAME_IF_EXISTS>.
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Easel)
set_target_properties(easel_library PROPERTIES EXPORT_NAME Easel::Easel)
install(TARGETS ${library_targets} EXPORT EaselTargets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT EaselTargets DESTINATION ${package_folder})
configure_file(cmake/EaselConfig.cmake.in package/EaselConfig.cmake @ONLY)
write_basic_package_version_file(package/EaselConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/package/EaselConfig.cmake ${PROJECT_BINARY_DIR}/package/EaselConfigVersion.cmake
              cmake/CudaStandard.cmake cmake/Imgui.cmake
        DESTINATION ${package_folder})
install(DIRECTORY include/easel TYPE INCLUDE PATTERN ".*" EXCLUDE)

install(TARGETS easel easel-bench)
# Whoever has built the program can install.
add_dependencies(easel easel-bench ${library_targets})
install(DIRECTORY assets/gallery DESTINATION ${CMAKE_INSTALL_DATADIR}/easel PATTERN ".*" EXCLUDE)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/easel)
install(FILES README.md LICENSE DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/easel)
