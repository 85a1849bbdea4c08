# Gives TARGET the project's warnings, and compiles its C++ files as one unit.
function(easel_compile_strictly target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${EASEL_UNITY} UNITY_BUILD_BATCH_SIZE 0
    UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
  set(warnings -Wall -Wextra -Wshadow -Wno-missing-field-initializers $<$<BOOL:${EASEL_WERROR}>:-Werror>)
  # GCC 12 reports overlapping copies inside std::string that cannot happen.
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:${warnings};-Wpedantic;-Wno-restrict>"
    "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra,-Wno-missing-field-initializers>"
    "$<$<AND:$<COMPILE_LANGUAGE:CUDA>,$<BOOL:${EASEL_WERROR}>>:--Werror=all-warnings>")
endfunction()

# The same, with the project's private headers.
function(easel_configure target)
  easel_compile_strictly(${target})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_compile_definitions(${target} PRIVATE EASEL_HAS_CUDA=$<BOOL:${EASEL_HAS_CUDA}>)
  target_link_libraries(${target} PRIVATE fmt::fmt)
endfunction()

# easel_module(NAME SOURCES file... [CUDA_SOURCES file...] [USES module...] [LINKS library...])
# Makes the library easel_NAME from src/NAME. USES names the modules that it may include, which a test enforces;
# CUDA_SOURCES are left out of a build without the toolkit.
function(easel_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;CUDA_SOURCES;USES;LINKS")
  if(EASEL_HAS_CUDA)
    list(APPEND arg_SOURCES ${arg_CUDA_SOURCES})
  endif()
  if(NOT arg_SOURCES)
    return()
  endif()
  add_library(easel_${name} STATIC ${arg_SOURCES})
  easel_configure(easel_${name})
  target_include_directories(easel_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_link_libraries(easel_${name} PRIVATE ${arg_LINKS})
  foreach(used IN LISTS arg_USES)
    target_link_libraries(easel_${name} PUBLIC $<TARGET_NAME_IF_EXISTS:easel_${used}>)
  endforeach()
endfunction()

# easel_embed(TARGET FUNCTION pattern...)
# Defines `std::span<const easel::EmbeddedFile> easel::FUNCTION()` over the files that match, named by their paths
# from the project's root.
function(easel_embed target function)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/ REGEX "^[^/]")
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${ARGN})
  set(data "")
  set(table "")
  set(index 0)
  foreach(file IN LISTS files)
    file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${file})
    set(symbol easel_${function}_${index})
    string(APPEND data "asm(\".pushsection .rodata\\n${symbol}: .incbin \\\"${file}\\\"\\n${symbol}_end:\\n.popsection\");\n"
                       "extern \"C\" [[gnu::visibility(\"hidden\")]] const char ${symbol}[], ${symbol}_end[];\n")
    string(APPEND table "        {\"${name}\", {${symbol}, ${symbol}_end}},\n")
    math(EXPR index "${index} + 1")
  endforeach()
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
  configure_file(${PROJECT_SOURCE_DIR}/cmake/embedded.cpp.in ${source} @ONLY)
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS "${files}" SKIP_UNITY_BUILD_INCLUSION ON)
  target_sources(${target} PRIVATE ${source})
endfunction()
