#include "web/probe.h"

#include "control/readout.h"
#include "core/numbers.h"

namespace easel::web {
namespace {

std::size_t offset_of(std::array<int, 2> at, const Layout& layout) {
    return at[1] * layout.pitch_bytes() + at[0] * layout.format.element_bytes();
}

Reading reading_of(std::array<int, 2> at, const std::byte* element, Format format) {
    Reading reading{.at = at};
    for (int c = 0; c < format.channels; ++c) {
        const double number = load_scalar(element + c * size_bytes(format.scalar), format.scalar);
        reading.numbers.push_back(control::number_text(number, format));
    }
    return reading;
}

}  // namespace

void Probe::follow(const Picture& picture, bool may_be_last) {
    has_whole_ = false;
    if (!may_be_last) return;
    whole_.start(picture, engine::Download::As::stored);
    has_whole_ = true;
    flip_ = picture.display.flip;
}

Reading Probe::read(const Picture& picture, std::array<double, 2> position) {
    const std::array at = control::element_at(position, picture.layout.extent, picture.display.flip);
    element_.start({.data = static_cast<const std::byte*>(picture.data) + offset_of(at, picture.layout),
                    .layout = {{1, 1}, 2, picture.layout.format},
                    .stream = picture.stream},
                   engine::Download::As::stored);
    return reading_of(at, element_.wait().bytes.data(), picture.layout.format);
}

std::optional<Reading> Probe::read_kept(std::array<double, 2> position) {
    if (!has_whole_) return std::nullopt;
    const ArrayView kept = whole_.wait();
    const std::array at = control::element_at(position, kept.layout.extent, flip_);
    return reading_of(at, &kept.bytes[offset_of(at, kept.layout)], kept.layout.format);
}

}  // namespace easel::web
