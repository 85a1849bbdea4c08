#include "source/frame_copy.h"

namespace easel::source {

void FrameCopy::post(const Offer& offer, bool is_inspected, backend::Device& device) {
    const Picture& picture = offer.picture;
    const auto add = [&](const void* data, const Layout& layout) {
        arrays_.push_back(engine::packed_array(data, layout, picture.cuda_device()));
    };
    const std::lock_guard lock(mutex_);
    arrays_.clear();
    add(picture.data, picture.layout);
    for (const Shape& shape : picture.geometry.shapes) {
        add(shape.positions, shape.layout);
        if (shape.colors != nullptr)
            add(shape.colors, {shape.layout.extent, shape.layout.dimensions, shape.color_format});
    }
    mailbox_.post(arrays_, picture.stream);
    device.wait();
    posted_.taken = {offer, is_inspected};
    posted_.name = offer.name;
    posted_.shapes.assign(picture.geometry.shapes.begin(), picture.geometry.shapes.end());
}

FrameCopy::Taken FrameCopy::take(SideStreams& streams) {
    const std::lock_guard lock(mutex_);
    mailbox_.take(streams);
    read_ = posted_;
    Offer& offer = read_.taken.offer;
    auto copy = mailbox_.taken().begin();
    Picture picture = *copy;
    for (Shape& shape : read_.shapes) {
        shape.positions = (++copy)->data;
        if (shape.colors != nullptr) shape.colors = (++copy)->data;
    }
    picture.display = offer.picture.display;
    picture.geometry = {read_.shapes, offer.picture.geometry.camera, offer.picture.geometry.nearest};
    offer.picture = picture;
    offer.name = read_.name;
    return read_.taken;
}

}  // namespace easel::source
