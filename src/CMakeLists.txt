# One folder is one module; docs/architecture.md lists them.
file(GLOB modules CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(module IN LISTS modules)
  cmake_path(GET module PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

# What programs link: the modules behind include/easel.
add_library(easel_library INTERFACE)
add_library(Easel::Easel ALIAS easel_library)
foreach(module core io cl cu interop window api)
  target_link_libraries(easel_library INTERFACE $<TARGET_NAME_IF_EXISTS:easel_${module}>)
endforeach()
target_compile_features(easel_library INTERFACE cxx_std_20)
target_compile_definitions(easel_library INTERFACE EASEL_HAS_CUDA=$<BOOL:${EASEL_HAS_CUDA}>)
if(EASEL_HAS_CUDA)
  include(${PROJECT_SOURCE_DIR}/cmake/CudaStandard.cmake)
  easel_require_cuda_20(easel_library)
endif()
