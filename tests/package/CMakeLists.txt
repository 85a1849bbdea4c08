# Somebody else's project. It takes Easel from the git URL in EASEL_URL, or else from an installed package.
# OWN_KERNEL has it enable CUDA, `before` or `after` it gets Easel, and compile a kernel of its own.
cmake_minimum_required(VERSION 3.22)
project(Consumer VERSION 7 LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 17)
if(OWN_KERNEL STREQUAL before)
  enable_language(CUDA)
endif()

set(settings CMAKE_BUILD_TYPE CMAKE_CXX_FLAGS CMAKE_CXX_FLAGS_RELEASE CMAKE_CXX_STANDARD CMAKE_CXX_EXTENSIONS
  CMAKE_CUDA_STANDARD CMAKE_POSITION_INDEPENDENT_CODE CMAKE_RUNTIME_OUTPUT_DIRECTORY CMAKE_EXPORT_COMPILE_COMMANDS
  CMAKE_MODULE_PATH CMAKE_PREFIX_PATH CMAKE_INSTALL_PREFIX CMAKE_PROJECT_VERSION BUILD_SHARED_LIBS CPACK_GENERATOR)
foreach(setting IN LISTS settings)
  set(own_${setting} "${${setting}}")
endforeach()

if(EASEL_URL)
  include(FetchContent)
  FetchContent_Declare(Easel GIT_REPOSITORY ${EASEL_URL} GIT_TAG main)
  FetchContent_MakeAvailable(Easel)
else()
  find_package(Easel 0.1 REQUIRED)
  # As happens when two parts of a project each ask for it.
  find_package(Easel REQUIRED)
endif()

foreach(setting IN LISTS settings)
  if(NOT "${${setting}}" STREQUAL "${own_${setting}}")
    message(FATAL_ERROR "Easel changed ${setting} from '${own_${setting}}' to '${${setting}}'")
  endif()
endforeach()
file(WRITE ${PROJECT_BINARY_DIR}/has_cuda "${EASEL_HAS_CUDA}")

add_executable(consumer consumer.cpp)
target_link_libraries(consumer PRIVATE Easel::Easel)
add_executable(viewing EXCLUDE_FROM_ALL viewing.cpp)
target_link_libraries(viewing PRIVATE Easel::Easel)

if(OWN_KERNEL)
  enable_language(CUDA)
  # As the manual advises where nvcc has an older GCC than the C++ compiler.
  if(CMAKE_CUDA_HOST_COMPILER)
    set(CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES ${CMAKE_CUDA_HOST_IMPLICIT_LINK_DIRECTORIES})
  endif()
  add_executable(own_kernel own_kernel.cu)
  target_link_libraries(own_kernel PRIVATE Easel::Easel)
endif()
