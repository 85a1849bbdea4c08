// Runs a kernel that its own project compiled, on Easel's stream and memory.
#include <easel/easel.h>

#include <cstdio>

static_assert(__cplusplus >= 202002L);

__global__ void multiply(int* product, int left, int right) { *product = left * right; }

int main() {
    try {
        const easel::Stream stream;
        const easel::DeviceMemory memory(sizeof(int));
        multiply<<<1, 1, 0, stream>>>(static_cast<int*>(memory.data()), 6, 7);
        stream.wait();
        int product = 0;
        easel::check_cuda(cudaMemcpy(&product, memory.data(), sizeof product, cudaMemcpyDeviceToHost), "cudaMemcpy");
        std::printf("the product is %d\n", product);
    } catch (const easel::Error& error) {
        std::printf("easel::Error: %s\n", error.what());
    }
}
