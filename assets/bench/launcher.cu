/* easel
[[passes]]
call = "draw_ramp"
*/
// A launcher with little to do, so that the cost of calling it shows. nvcc builds this very file for the baseline.

__device__ float3 ramp_colour(int2 at, float time) { return {at.x / 1024.0f, at.y / 1024.0f, time}; }

__global__ void ramp(float3* out, int width, int height, float time) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height) out[y * width + x] = ramp_colour({x, y}, time);
}

void draw_ramp(float3* out, int width, int height, float time) {
    ramp<<<dim3((width + 15) / 16, (height + 15) / 16), dim3(16, 16)>>>(out, width, height, time);
}
