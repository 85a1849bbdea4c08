#pragma once

// GLSL's vectors, matrices and functions, for plugins and your own .cu files. In C++ they lie in namespace easel, with
// the vector arithmetic of easel/kernel.h. OpenCL C gets the few that it lacks and can express.

#ifdef __OPENCL_VERSION__
#include "easel/shader/opencl.h"
#else
#include "easel/shader/blending.h"
#include "easel/shader/geometry.h"
#include "easel/shader/matrix.h"
#include "easel/shader/numbers.h"
#include "easel/shader/operators.h"
#include "easel/shader/relations.h"
#include "easel/shader/transcendental.h"
#include "easel/shader/vec.h"
#endif
