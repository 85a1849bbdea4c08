/* easel
title = "Level"
description = "A simulation whose picture shows only a control, to time how soon a change is seen."

[params]
level = { default = 0, min = 0, max = 255 }

[buffers]
field = {}

[[passes]]
kernel = "stir"
target = "field"
repeat = 10

[[passes]]
kernel = "show"
*/

__device__ float stir(int at, const float* field, float time) { return 0.5f * field[at] + time; }

__device__ uchar4 show(int2 at, int level) { return make_uchar4(level, at.x ^ at.y, at.x * at.y, 255); }
