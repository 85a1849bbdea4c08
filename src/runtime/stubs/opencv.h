#pragma once

// What device code takes from OpenCV's headers.

#include "common.h"

using uchar = unsigned char;
using schar = signed char;
using ushort = unsigned short;

namespace cv {}
