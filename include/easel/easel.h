#pragma once

// The library but for easel/viewer.h, easel/plugin.h and easel/opencl.h.

#include "easel/host_matrix.h"
#include "easel/io.h"
#include "easel/window.h"

#if !defined(EASEL_HAS_CUDA) || EASEL_HAS_CUDA
#include "easel/device_buffer.h"
#include "easel/matrix.h"
#include "easel/shared_buffer.h"
#include "easel/shared_texture.h"
#include "easel/texture.h"
#endif
