#include "kernel.h"

void makePalette(uchar4* colours) {
    for (int i = 0; i < 256; ++i) colours[i] = make_uchar4(i, i * i / 255, 64 - i / 4, 255);
}
