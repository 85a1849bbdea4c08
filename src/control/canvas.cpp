#include "control/canvas.h"

#include <algorithm>

#include "engine/array.h"

#if EASEL_HAS_CUDA
#include "cu/display.h"
#endif

namespace easel::control {

void Canvas::clear(Extent size, std::optional<int> cuda_device) {
    const Layout layout{size, 2, rgba8};
    pixels_ = static_cast<std::uint32_t*>(streams_.memory(cuda_device, layout.size_bytes()));
    picture_ = {.data = pixels_,
                .layout = layout,
                .stream = streams_.stream(cuda_device),
                .device = cuda_device.value_or(0),
                .device_is_busy = cuda_device.has_value()};
    // A part that lies outside its picture is the backdrop.
    paint(picture_, {0, 0}, {size, -2, -2, -1, -1});
}

void Canvas::paint(const Picture& picture, std::array<int, 2> corner, const Resampling& part) {
    const Extent size = picture_.layout.extent;
    if (corner[0] + part.size.width > size.width || corner[1] + part.size.height > size.height) return;
    std::uint32_t* const out = pixels_ + static_cast<std::size_t>(corner[1]) * size.width + corner[0];
    if (picture_.stream == nullptr && picture.stream == nullptr)
        return resample_for_display(picture.data, picture.layout, picture.display, part, out, size.width);
#if EASEL_HAS_CUDA
    if (picture.cuda_device() == picture_.cuda_device()) {
        Picture on_own_stream = picture;
        on_own_stream.stream = picture_.stream;
        streams_.order(picture.device, picture.stream, picture_.stream);
        cu::resample_to_memory(on_own_stream, part, out, size.width);
        streams_.order(picture.device, picture_.stream, picture.stream);
        return;
    }
    const HostArray copy = picture.stream != nullptr ? engine::read_back(picture) : HostArray();
    staging_.resize(part.size.count());
    resample_for_display(picture.stream != nullptr ? copy.bytes().data() : picture.data, picture.layout,
                         picture.display, part, staging_.data(), part.size.width);
    const std::size_t row_bytes = sizeof(std::uint32_t) * part.size.width;
    check_cuda(cudaMemcpy2DAsync(out, picture_.layout.pitch_bytes(), staging_.data(), row_bytes, row_bytes,
                                 part.size.height, cudaMemcpyHostToDevice, streams_.stream(picture_.device)),
               "cudaMemcpy2DAsync");
#endif
}

const Picture& Canvas::picture() {
    std::ignore = streams_.stream(picture_.cuda_device());
    return picture_;
}

}  // namespace easel::control
