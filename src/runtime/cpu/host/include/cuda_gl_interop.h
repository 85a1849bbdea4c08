#pragma once

// Only declarations, for the code that no call reaches.

#include <GL/gl.h>
#include <cuda_runtime.h>

extern "C" {
cudaError_t cudaGLSetGLDevice(int device);
cudaError_t cudaGraphicsGLRegisterBuffer(cudaGraphicsResource_t* resource, GLuint buffer, unsigned flags);
cudaError_t cudaGraphicsGLRegisterImage(cudaGraphicsResource_t* resource, GLuint image, GLenum target, unsigned flags);
cudaError_t cudaGLRegisterBufferObject(GLuint buffer);
cudaError_t cudaGLUnregisterBufferObject(GLuint buffer);
cudaError_t cudaGLMapBufferObject(void** memory, GLuint buffer);
cudaError_t cudaGLUnmapBufferObject(GLuint buffer);
}
