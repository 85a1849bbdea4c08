/* easel
title = "Wave"
description = "Bands of grey that drift with time: the smallest pixel function."

[params]
bands = { default = 4, min = 1, max = 32, help = "Bright bands in a height equal to the picture's width" }
speed = { default = 1, min = -8, max = 8, help = "Radians per second" }
tint = { default = [1, 1, 1], color = true, help = "The colour of a band's crest" }
*/

// A pixel function returns one pixel, and easel builds the kernel around it. Arguments are filled in by name: `at`,
// `width` and `time` are built in, and the others are the parameters above.
__device__ float4 pixel(int2 at, int width, float time, float bands, float speed, float3 tint) {
    // The phase grows by pi from one band to the next, since |sin| repeats after pi.
    const float phase = at.y * 3.14159265f * bands / width + speed * time;
    const float grey = fabsf(sinf(phase));
    return {grey * tint.x, grey * tint.y, grey * tint.z, 1.0f};
}
