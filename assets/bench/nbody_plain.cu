/* easel
size = [1, 1]

[params]
bodies = 65536
softening_squared = 0.04
step = 0.01

[buffers]
positions = { size = ["bodies"] }
velocities = { size = ["bodies"] }

[[passes]]
kernel = "scatter"
target = "positions"
once = true

[[passes]]
kernel = "advance"
target = "positions"
block = [256]
shared_bytes = 4096
args = { before = "positions.previous" }
*/
// All pairs in the manner of NVIDIA's nbody sample: one body a thread, and blocks of 256 that pass the bodies through
// shared memory a tile at a time, in a loop that is unrolled 128 times. The block must divide `bodies`.

__device__ float4 scatter(int at, int bodies) {
    const auto coordinate = [&](unsigned multiplier) { return at * multiplier / 2147483648.0f - 1; };
    return {coordinate(3518319155U), coordinate(2882110345U), coordinate(2360945575U), 2.0f / bodies};
}

__global__ void advance(float4* __restrict__ positions, const float4* __restrict__ before, float4* velocities,
                        int bodies, float softening_squared, float step) {
    extern __shared__ float4 tile[];
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    const float4 here = before[i];
    float3 pull{0, 0, 0};
    for (int first = 0; first < bodies; first += blockDim.x) {
        tile[threadIdx.x] = before[first + threadIdx.x];
        __syncthreads();
#pragma unroll 128
        for (unsigned j = 0; j < blockDim.x; ++j) {
            const float4 other = tile[j];
            const float3 r{other.x - here.x, other.y - here.y, other.z - here.z};
            const float inverse = rsqrtf(r.x * r.x + r.y * r.y + r.z * r.z + softening_squared);
            const float strength = other.w * (inverse * inverse * inverse);
            pull = {pull.x + r.x * strength, pull.y + r.y * strength, pull.z + r.z * strength};
        }
        __syncthreads();
    }
    const float4 old = velocities[i];
    const float4 velocity{old.x + pull.x * step, old.y + pull.y * step, old.z + pull.z * step, 0};
    velocities[i] = velocity;
    positions[i] = {here.x + velocity.x * step, here.y + velocity.y * step, here.z + velocity.z * step, here.w};
}
