#include <GL/glew.h>

#include <GL/freeglut.h>
#include <cuda_gl_interop.h>

#include "kernel.h"

const int side = 512;
static int2 pointer;
static cudaGraphicsResource* shared;

void display() {
    uchar4* pixels = nullptr;
    size_t bytes = 0;
    cudaGraphicsMapResources(1, &shared);
    cudaGraphicsResourceGetMappedPointer(reinterpret_cast<void**>(&pixels), &bytes, shared);
    launchKernel(pixels, side, side, pointer, 20);
    cudaGraphicsUnmapResources(1, &shared);
    glDrawPixels(side, side, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    glutSwapBuffers();
    glutPostRedisplay();
}

int main(int argc, char** argv) {
    glutInit(&argc, argv);
    glutInitDisplayMode(GLUT_RGBA | GLUT_DOUBLE);
    glutInitWindowSize(side, side);
    glutCreateWindow("Hot plate");
    glewInit();
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer);
    glBufferData(GL_PIXEL_UNPACK_BUFFER, side * side * 4, nullptr, GL_STREAM_DRAW);
    cudaGraphicsGLRegisterBuffer(&shared, buffer, cudaGraphicsRegisterFlagsWriteDiscard);
    initPlate(side, side);
    glutPassiveMotionFunc([](int x, int y) { pointer = {x, side - y}; });
    glutDisplayFunc(display);
    glutMainLoop();
}
