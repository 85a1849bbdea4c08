# Generates the GL loader into OUT with the program GLAD. Its symbols get a prefix, so that a program which links the
# library may bring its own GLAD.
execute_process(
  COMMAND ${GLAD} --quiet --reproducible --api gl:core=3.3 --out-path ${OUT}
          --extensions GL_ARB_direct_state_access,GL_ARB_buffer_storage,GL_ARB_clear_texture,GL_KHR_debug c
  COMMAND_ERROR_IS_FATAL ANY)
foreach(file include/glad/gl.h src/gl.c)
  file(READ ${OUT}/${file} text)
  string(REGEX REPLACE "(glad_gl|gladLoad)" "easel_\\1" text "${text}")
  string(REGEX REPLACE "GLAD_GL_(VERSION|ARB|KHR)" "EASEL_GL_\\1" text "${text}")
  file(WRITE ${OUT}/${file} "${text}")
endforeach()
