/* easel
[[passes]]
kernel = "strided_wave"
grid = [8, 8]
block = [16, 16]
*/
// The wave as a first course on CUDA has it: a fixed launch, whose threads stride over the pixels.
__global__ void strided_wave(uchar4* pixels, int width, int height, float time) {
    const int block_threads = blockDim.x * blockDim.y;
    const int block = blockIdx.y * gridDim.x + blockIdx.x;
    const int stride = gridDim.x * gridDim.y * block_threads;
    for (int i = block * block_threads + threadIdx.y * blockDim.x + threadIdx.x; i < width * height; i += stride) {
        const int row = i / width;
        const unsigned char grey = 255.0f * fabsf(sinf(row * (4 * 3.14159265f / width) + time));
        pixels[i] = make_uchar4(grey, grey, grey, 255);
    }
}
