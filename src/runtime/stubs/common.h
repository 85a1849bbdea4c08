#pragma once

// Replaces a host library's header when only a program's device code is compiled. Code relies on such headers for
// these.

#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

// For `using namespace`.
namespace std {}
namespace sf {}
namespace cimg_library {}
