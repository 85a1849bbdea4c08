/* easel
partial = true

[buffers]
deadline = { size = [1], element_bytes = 8 }

[[passes]]
kernel = "wind_up"
index = "1d"
target = "deadline"

[[passes]]
kernel = "spin"
index = "1d"
*/
// Every frame but the first keeps the whole device busy for half a second, however large the device is.

__device__ long long now_ns() {
#ifdef EASEL_CPU
    return clock64();
#else
    long long time = 0;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
    return time;
#endif
}

__global__ void wind_up(long long* deadline, int frame) {
    deadline[threadIdx.x] = now_ns() + (frame > 0 ? 500000000 : 0);
}

__global__ void spin(float* screen, const long long* deadline, int width, int height, int frame) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    const long long until = *deadline;
    while (now_ns() < until) continue;
    const int row = i / width;
    screen[i] = static_cast<float>(row) / height * frame / (frame + 1);
}
