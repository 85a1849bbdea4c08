#pragma once

// Helpers for device code, in plugins or in your own .cu files. All of it is optional, and lies in namespace easel;
// the vector operators need `using namespace easel;`.

#include "easel/kernel/camera.h"
#include "easel/kernel/color.h"
#include "easel/kernel/grid.h"
#include "easel/kernel/input.h"
#include "easel/kernel/random.h"
#include "easel/kernel/vector.h"
