// A program that keeps its own loop and kernels: heat spreads from wherever the left button is held. A Viewer shows the
// temperature, and beside it the gallery's heatmap, a Plugin that reads the very same array.
//   easel-simulation [FOLDER]    saves both pictures there at the end
#include <easel/easel.h>
#include <easel/plugin.h>
#include <easel/viewer.h>

#include <cstdio>

namespace {

constexpr int side = 256;

/// One explicit step of the heat equation, with insulated edges. Within 8 cells of `source` the temperature is 1.
__global__ void diffuse(float* next, const float* now, float diffusion, float2 source) {
    const int x = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
    const int y = static_cast<int>(blockIdx.y * blockDim.y + threadIdx.y);
    const auto at = [&](int i, int j) { return now[min(max(j, 0), side - 1) * side + min(max(i, 0), side - 1)]; };
    const float laplacian = at(x - 1, y) + at(x + 1, y) + at(x, y - 1) + at(x, y + 1) - 4 * at(x, y);
    const bool is_heated = hypotf(x + 0.5f - source.x, y + 0.5f - source.y) < 8;
    next[y * side + x] = is_heated ? 1 : at(x, y) + diffusion * laplacian;
}

}  // namespace

int main(int argc, char** argv) try {
    const easel::Stream stream;
    easel::DeviceBuffer<float> heat(side * side);
    easel::DeviceBuffer<float> spare(side * side);
    const easel::View field = easel::view(heat, {side, side});

    easel::Plugin heatmap("heatmap", {.size = easel::Extent{512, 512}, .inputs = {{"matrix", field}}});
    easel::Viewer viewer("Heat");
    float diffusion = 0.2f;
    float2 source{side / 2.0f, side / 2.0f};
    while (viewer.is_open()) {
        viewer.slider("diffusion", diffusion, 0, 0.25);
        if (viewer.button("cool")) heat.clear(stream);
        const easel::Pointer pointer = viewer.pointer();
        if (pointer.picture == "temperature" && (pointer.buttons & easel::button::left) != 0)
            source = {static_cast<float>(pointer.x), static_cast<float>(pointer.y)};

        const dim3 grid(side / 16, side / 16);
        diffuse<<<grid, dim3(16, 16), 0, stream>>>(spare.data(), heat.data(), diffusion, source);
        diffuse<<<grid, dim3(16, 16), 0, stream>>>(heat.data(), spare.data(), diffusion, source);
        viewer.show("temperature", field, stream, {.colormap = easel::Colormap::inferno});

        heatmap.step(1, stream);
        viewer.show(heatmap);
    }
    if (argc > 1) {
        easel::write_array(std::filesystem::path(argv[1]) / "temperature.png", viewer.picture("temperature"));
        easel::write_array(std::filesystem::path(argv[1]) / "heatmap.png", heatmap.picture());
    }
} catch (const easel::Error& error) {
    std::fprintf(stderr, "easel-simulation: %s\n", error.what());
    return 1;
}
