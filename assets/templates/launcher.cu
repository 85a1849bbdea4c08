/* easel
[params]
fade = { default = 0.97, min = 0.5, max = 1, help = "How much of the trail is left after a frame" }

[[passes]]
call = "set_up"
once = true

[[passes]]
call = "draw_frame"
*/

// An ordinary CUDA program, less its window. Easel calls the two host functions, and fills in their arguments by name.
// At each save or reset it frees what they allocated, and calls `set_up` again.

static float* trail;

__global__ void stamp(float* glow, int width, int height, float2 spot, float fade) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;

    const float distance = hypotf(x - spot.x, y - spot.y) / height;
    glow[y * width + x] = fmaxf(fade * glow[y * width + x], expf(-300 * distance * distance));
}

__global__ void colour(uchar4* screen, const float* glow, int count) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) screen[i] = make_uchar4(255 * sqrtf(glow[i]), 255 * glow[i], 40, 255);
}

cudaError_t set_up(int width, int height) {
    const size_t bytes = sizeof(float) * width * height;
    const cudaError_t status = cudaMalloc(&trail, bytes);
    return status != cudaSuccess ? status : cudaMemset(trail, 0, bytes);
}

void draw_frame(uchar4* screen, int width, int height, float time, float fade) {
    const float2 spot{width * (0.5f + 0.35f * sinf(2 * time)), height * (0.5f + 0.35f * sinf(3 * time))};
    stamp<<<dim3((width + 15) / 16, (height + 15) / 16), dim3(16, 16)>>>(trail, width, height, spot, fade);
    colour<<<(width * height + 255) / 256, 256>>>(screen, trail, width * height);
}
