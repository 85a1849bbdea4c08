find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_DIR OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind 3 CONFIG REQUIRED)

# With nanobind's own code in a package of its own, one build serves Python 3.10 and every later version.
file(GLOB sources CONFIGURE_DEPENDS native/*.cpp)
nanobind_add_module(easel_native ${sources} BACKEND_MODULE nanobind_backend NB_DOMAIN kernel_easel NB_SUPPRESS_WARNINGS)
# It gets the public headers alone.
easel_compile_strictly(easel_native)
target_link_libraries(easel_native PRIVATE Easel::Easel)
target_compile_definitions(easel_native PRIVATE EASEL_VERSION="${PROJECT_VERSION}")
# Other modules in the process have their own Dear ImGui and CUDA runtime.
target_link_options(easel_native PRIVATE LINKER:--exclude-libs,ALL)
set(package ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/kernel_easel)
set_target_properties(easel_native PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package})

if(SKBUILD)
  install(TARGETS easel_native DESTINATION kernel_easel)
  install(TARGETS easel easel-bench DESTINATION kernel_easel/bin)
  if(EASEL_HAS_CUDA)
    # For its runtime, which is linked in. Not every packaging of the toolkit has the file.
    install(FILES ${CUDAToolkit_BIN_DIR}/../EULA.txt DESTINATION ${SKBUILD_METADATA_DIR}/licenses RENAME cuda.txt OPTIONAL)
  endif()
else()
  # The tests import it from beside the programs.
  add_custom_target(easel_package ALL
    COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_SOURCE_DIR}/kernel_easel ${package})
endif()
