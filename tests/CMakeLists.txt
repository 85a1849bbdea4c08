find_package(GTest)
find_package(rapidcheck QUIET)
find_package(Eigen3 QUIET NO_MODULE)
find_program(EASEL_PYTHON python3 HINTS /usr/bin)
if(NOT TARGET GTest::gmock OR NOT TARGET rapidcheck OR NOT TARGET Eigen3::Eigen)
  message(NOTICE "GoogleTest, RapidCheck or Eigen is missing, so the tests are left out; scripts/test installs them.")
  return()
endif()
include(GoogleTest)

# One program, from a folder for each module. Files in a cuda/ folder need the toolkit.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.cu)
list(FILTER sources EXCLUDE REGEX "/tests/(end_to_end/|package/|programs/|fuzz/fuzzer)")
if(NOT EASEL_HAS_CUDA)
  list(FILTER sources EXCLUDE REGEX "/tests/.*cuda/")
endif()
add_executable(easel-tests ${sources})
easel_configure(easel-tests)
# OpenEXR and CUDA each define `half`, so the tests of the file formats are a unit of their own.
set_target_properties(easel-tests PROPERTIES UNITY_BUILD_MODE GROUP)
set(format_sources ${sources})
list(FILTER format_sources INCLUDE REGEX "/tests/io/[^/]*$")
set_source_files_properties(${sources} PROPERTIES UNITY_GROUP modules)
set_source_files_properties(${format_sources} PROPERTIES UNITY_GROUP formats)
target_include_directories(easel-tests PRIVATE .)
target_compile_options(easel-tests PRIVATE $<IF:$<COMPILE_LANGUAGE:CUDA>,-Xcompiler=-O0,-O0>)
target_link_libraries(easel-tests PRIVATE easel_commands easel_window GTest::gmock rapidcheck Eigen3::Eigen)
# The tests of the readers write their files with the formats' own libraries.
target_link_libraries(easel-tests PRIVATE easel_io BZip2::BZip2 JPEG::JPEG OpenEXR::OpenEXR PkgConfig::EaselWebp
  PkgConfig::EaselTiff ZLIB::ZLIB)
gtest_discover_tests(easel-tests TEST_FILTER -*Gpu* DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)
gtest_discover_tests(easel-tests TEST_FILTER *Gpu* DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES LABELS gpu)

# Only a build by scripts/fuzz can link the fuzzer. Every other compiles it, so that it keeps up with the code.
if(EASEL_FUZZ)
  add_executable(easel-fuzz fuzz/fuzzer.cpp fuzz/subject.cpp)
  target_link_options(easel-fuzz PRIVATE -fsanitize=fuzzer)
else()
  add_library(easel-fuzz OBJECT fuzz/fuzzer.cpp)
endif()
easel_configure(easel-fuzz)
target_include_directories(easel-fuzz PRIVATE .)
target_link_libraries(easel-fuzz PRIVATE easel_commands)

# A user's program, which the end-to-end tests of the Viewer drive.
add_executable(easel-test-viewer programs/viewer.cpp)
easel_configure(easel-test-viewer)
target_compile_options(easel-test-viewer PRIVATE -O0)
target_link_libraries(easel-test-viewer PRIVATE Easel::Easel)

# The end-to-end tests drive the built programs. Each file is one CTest test, and the GPU cases of them all are another.
set(pytest ${EASEL_PYTHON} -m pytest -q -rs)
set(environment EASEL_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
add_test(NAME end_to_end.gpu COMMAND ${pytest} -m gpu ${CMAKE_CURRENT_SOURCE_DIR}/end_to_end)
set_tests_properties(end_to_end.gpu PROPERTIES ENVIRONMENT "${environment}" LABELS gpu SKIP_RETURN_CODE 5 TIMEOUT 7200)
file(GLOB scripts CONFIGURE_DEPENDS end_to_end/test_*.py)
foreach(script IN LISTS scripts)
  cmake_path(GET script STEM stem)
  string(REPLACE test_ end_to_end. name ${stem})
  add_test(NAME ${name} COMMAND ${pytest} -m "not gpu" ${script})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" SKIP_RETURN_CODE 5 TIMEOUT 1500)
endforeach()
# The longest start first, so that none runs alone at the end.
set_tests_properties(end_to_end.package end_to_end.studio end_to_end.toolkits end_to_end.gallery
  end_to_end.python_wheel PROPERTIES COST 1000)
