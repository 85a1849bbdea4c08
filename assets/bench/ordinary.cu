// Six kernels as they are usually written, with the size and one whole number as arguments. nvcc builds this very file
// for the baseline. They all take the same arguments.
// NOLINTBEGIN(misc-unused-parameters)

#define FOR_THIS_PIXEL                                   \
    const int x = blockIdx.x * blockDim.x + threadIdx.x; \
    const int y = blockIdx.y * blockDim.y + threadIdx.y; \
    if (x >= width || y >= height) return

__global__ void scatter(float* cells, int width, int height) {
    FOR_THIS_PIXEL;
    cells[y * width + x] = (x * 2654435761U + y * y * 40503U) >> 13 & 1;
}

__global__ void stride(float* out, const float* cells, int width, int height, int n, float time) {
    const int threads = blockDim.x * blockDim.y;
    const int first = (blockIdx.y * gridDim.x + blockIdx.x) * threads + threadIdx.y * blockDim.x + threadIdx.x;
    for (int i = first; i < width * height; i += gridDim.x * gridDim.y * threads) {
        const int y = i / width;
        out[i] = fabsf(sinf(y * 12.566f / width + time)) + i % width;
    }
}

__global__ void blur(float* out, const float* cells, int width, int height, int n, float time) {
    FOR_THIS_PIXEL;
    float sum = 0;
    for (int dy = -n; dy <= n; ++dy) {
        for (int dx = -n; dx <= n; ++dx)
            sum += cells[min(max(y + dy, 0), height - 1) * width + min(max(x + dx, 0), width - 1)];
    }
    out[y * width + x] = sum;
}

__global__ void gauss(float* out, const float* cells, int width, int height, int n, float time) {
    FOR_THIS_PIXEL;
    float sum = 0;
    for (int dy = -n; dy <= n; ++dy) {
        for (int dx = -n; dx <= n; ++dx) {
            const float weight = expf(-(dx * dx + dy * dy) / (0.5f * n * n));
            sum += weight * cells[min(max(y + dy, 0), height - 1) * width + min(max(x + dx, 0), width - 1)];
        }
    }
    out[y * width + x] = sum;
}

__global__ void life(float* out, const float* cells, int width, int height, int n, float time) {
    FOR_THIS_PIXEL;
    float alive = 0;
    for (int dy = -1; dy <= 1; ++dy) {
        for (int dx = -1; dx <= 1; ++dx) alive += cells[(y + dy + height) % height * width + (x + dx + width) % width];
    }
    out[y * width + x] = alive == 3;
}

__global__ void octaves(float* out, const float* cells, int width, int height, int n, float time) {
    FOR_THIS_PIXEL;
    float sum = 0;
    for (int k = 0; k < n; ++k)
        sum += powf(0.5f, k) * sinf(x * powf(2, k) / width + time) * cosf(y * powf(2, k) / height);
    out[y * width + x] = sum;
}

__global__ void julia(float* out, const float* cells, int width, int height, int n, float time) {
    FOR_THIS_PIXEL;
    float re = 3.0f * x / width - 1.5f;
    float im = 2.0f * y / height - 1;
    int steps = 0;
    for (; steps < n && re * re + im * im < 4; ++steps) {
        const float next = re * re - im * im - 0.8f;
        im = 2 * re * im + 0.156f;
        re = next;
    }
    out[y * width + x] = steps;
}
// NOLINTEND(misc-unused-parameters)
