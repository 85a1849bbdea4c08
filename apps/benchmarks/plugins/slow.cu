/* easel
size = [512, 512]
*/
__device__ long long now_ns() {
#ifdef EASEL_CPU
    return clock64();
#else
    long long time = 0;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
    return time;
#endif
}

// Keeps a large GPU full for half a second.
__global__ void slow(float* screen, int count) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    const long long start = now_ns();
    while (now_ns() - start < 500'000'000) continue;
    screen[i] = static_cast<float>(i) / count;
}
