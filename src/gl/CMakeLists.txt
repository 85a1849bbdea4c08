set(glad ${CMAKE_CURRENT_BINARY_DIR}/glad)
add_custom_command(
  OUTPUT ${glad}/src/gl.c ${glad}/include/glad/gl.h
  COMMAND ${CMAKE_COMMAND} -DGLAD=${EASEL_GLAD} -DOUT=${glad} -P ${PROJECT_SOURCE_DIR}/cmake/GenerateGlad.cmake
  DEPENDS ${PROJECT_SOURCE_DIR}/cmake/GenerateGlad.cmake
  VERBATIM)

easel_module(gl
  SOURCES buffer.cpp context.cpp framebuffer.cpp glx_context.cpp headless.cpp painter.cpp program.cpp shape_painter.cpp
          texture.cpp texture_ref.cpp window.cpp ${glad}/src/gl.c ${glad}/include/glad/gl.h
  USES core
  LINKS glfw OpenGL::EGL ${CMAKE_DL_LIBS})
target_include_directories(easel_gl SYSTEM PUBLIC $<BUILD_INTERFACE:${glad}/include>)
easel_embed(easel_gl shader_files shaders/*)
