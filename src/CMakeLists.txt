# One folder is one module; docs/architecture.md lists them.
file(GLOB modules CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(module IN LISTS modules)
  cmake_path(GET module PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

# What programs link: the modules behind include/easel.
add_library(easel_library INTERFACE)
add_library(Easel::Easel ALIAS easel_library)
foreach(module core io cl cu interop window)
  target_link_libraries(easel_library INTERFACE $<TARGET_NAME_IF_EXISTS:easel_${module}>)
endforeach()
