#pragma once

// What device code takes from OpenGL's headers.

#include "common.h"

using GLbyte = signed char;
using GLubyte = unsigned char;
using GLshort = short;
using GLushort = unsigned short;
using GLint = int;
using GLuint = unsigned;
using GLsizei = int;
using GLenum = unsigned;
using GLfloat = float;
using GLdouble = double;
