#include "easel/detail/texture_core.h"

namespace easel::detail {
namespace {

template <class T, int Dimensions>
__global__ void fill_elements(Surface<T, Dimensions> surface, T value) {
    surface.write(value, static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x),
                  static_cast<int>(blockIdx.y * blockDim.y + threadIdx.y), static_cast<int>(blockIdx.z));
}

template <std::size_t Bytes>
void launch(const View& view, int dimensions, const void* element, cudaStream_t stream) {
    using T = Bits<Bytes>;
    T value;
    std::memcpy(&value, element, Bytes);
    const dim3 block(32, 8);
    const dim3 grid((view.extent.width + 31) / 32, (view.extent.height + 7) / 8, view.extent.depth);
    if (dimensions == 2) fill_elements<<<grid, block, 0, stream>>>(Surface<T, 2>(view), value);
    if (dimensions == 3) fill_elements<<<grid, block, 0, stream>>>(Surface<T, 3>(view), value);
}

}  // namespace

void Texels::fill(const void* element, cudaStream_t stream) const {
    const int dimensions = array_.layout.dimensions;
    switch (array_.layout.format.element_bytes()) {
        case 1: launch<1>(surface(), dimensions, element, stream); break;
        case 2: launch<2>(surface(), dimensions, element, stream); break;
        case 4: launch<4>(surface(), dimensions, element, stream); break;
        case 8: launch<8>(surface(), dimensions, element, stream); break;
        default: launch<16>(surface(), dimensions, element, stream); break;
    }
    check_cuda(cudaGetLastError(), "clearing a texture");
}

}  // namespace easel::detail
