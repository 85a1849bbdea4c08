
// This follows the text of the gallery's ripple, and calls its function as a kernel written by hand would.
__global__ void one_pixel_a_thread(uchar4* pixels, int width, int height, float time, int sources, float spacing,
                                   float wavelength, float frequency, int look) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
    const float2 size = make_float2(width, height);
    const float3 color =
        pixel(make_float2(x + 0.5f, y + 0.5f) / size, size, time, sources, spacing, wavelength, frequency, look);
    const auto byte = [](float value) { return static_cast<unsigned char>(fmaf(__saturatef(value), 255, 0.5f)); };
    pixels[y * width + x] = make_uchar4(byte(color.x), byte(color.y), byte(color.z), 255);
}
