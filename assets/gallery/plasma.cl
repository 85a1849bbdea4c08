/* easel
title = "Plasma"
description = "Flowing silk from a handful of sine waves, written in OpenCL."

[params]
scale = { default = 4, min = 0.5, max = 20, log = true, help = "Radians in one picture height" }
folds = { default = 6, min = 0, max = 12, help = "Times that the plane is bent, each more finely" }
speed = { default = 0.25, min = -2, max = 2, help = "Radians per second" }
gloss = { default = 0.6, min = 0, max = 1, help = "How much the folds catch the light" }
*/

// Domain warping: bend the plane with shears of rising frequency, then draw a plain wave on it.
float cloth(float2 p, float phase, int folds) {
    for (int i = 1; i <= folds; ++i) {
        p.x += 0.7f / i * sin(i * p.y + phase + 1.7f * i);
        p.y += 0.7f / i * cos(i * p.x - phase + 0.9f * i);
    }
    return sin(p.x + p.y);
}

// One work item per pixel. Arguments are filled in by name, as they are in CUDA.
kernel void plasma(global float4* screen, int width, int height, float time, float scale, int folds, float speed,
                   float gloss) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x >= width || y >= height) return;
    const float2 p = scale * ((float2)(x, y) + 0.5f - 0.5f * (float2)(width, height)) / (float)height;
    const float phase = speed * time;
    const float level = cloth(p, phase, folds);

    // A cosine palette: each channel is the same wave, a little later.
    const float3 wave = cos(1.9f * level + (float3)(-1.5f, -2.5f, -3.9f));
    const float3 color = (float3)(0.55f, 0.42f, 0.5f) + (float3)(0.45f, 0.36f, 0.2f) * wave;

    // Treating the level as a height gives a normal, by finite differences, and so light and shade.
    const float2 ahead =
        (float2)(cloth(p + (float2)(0.004f, 0), phase, folds), cloth(p + (float2)(0, 0.004f), phase, folds));
    const float3 normal = normalize((float3)(level - ahead, 0.01f));
    const float facing = max(dot(normal, normalize((float3)(-0.4f, -0.5f, 1.0f))), 0.0f);
    const float3 lit = color * (0.25f + 0.85f * facing) + 0.5f * pown(facing, 32);
    screen[y * width + x] = (float4)(mix(color, lit, gloss), 1.0f);
}
