// Your own kernel in a window, with a slider. `easel-hello FILE.png` also saves the last frame.
#include <easel/easel.h>

#include <cstdio>

__global__ void shade(easel::Surface<uchar4, 2> canvas, float time, float rings) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    const float wave = 0.5f + 0.5f * cospif(2 * (rings * hypotf(x - 640, y - 360) / 640 - time));
    canvas.write(make_uchar4(255 * wave, 160 * wave, 255 - 160 * wave, 255), x, y);
}

int main(int argc, char** argv) try {
    const easel::Stream stream;
    easel::Window window("Hello, Kernel Easel", {1280, 720});
    easel::SharedTexture<uchar4, 2> canvas({1280, 720});
    float rings = 4;
    while (window.is_open()) {
        window.slider("rings", rings, 1, 32);
        {
            const auto mapped = canvas.map(stream);  // CUDA has the pixels until the brace.
            shade<<<dim3(80, 45), dim3(16, 16), 0, stream>>>(mapped.surface(), window.time_s(), rings);
            easel::check_cuda(cudaGetLastError(), "shade");
        }
        window.show(canvas);
    }
    if (argc > 1) easel::write_array(argv[1], canvas.read_back_array(stream));
} catch (const easel::Error& error) {
    std::fprintf(stderr, "easel-hello: %s\n", error.what());
    return 1;
}
