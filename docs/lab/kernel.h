#pragma once

#include <cuda_runtime.h>

void initPlate(int w, int h);
void launchKernel(uchar4* pixels, int w, int h, int2 source, int steps);

// In palette.cpp: 256 colours, from cold to hot.
void makePalette(uchar4* colours);
