#include "web/probe.h"

#include "control/readout.h"
#include "core/numbers.h"

namespace easel::web {

void Probe::follow(const Picture& picture, bool may_be_last) {
    has_whole_ = false;
    if (!may_be_last) return;
    whole_.start(picture, engine::Download::As::stored);
    has_whole_ = true;
    flip_ = picture.display.flip;
}

Reading Probe::read(const Picture& picture, std::array<double, 2> position) {
    const Format format = picture.layout.format;
    Reading reading{.at = control::element_at(position, picture.layout.extent, picture.display.flip)};
    const std::size_t offset = reading.at[1] * picture.layout.pitch_bytes() + reading.at[0] * format.element_bytes();
    element_.start({.data = static_cast<const std::byte*>(picture.data) + offset,
                    .layout = {{1, 1}, 2, format},
                    .stream = picture.stream},
                   engine::Download::As::stored);
    const std::byte* const element = element_.wait().bytes.data();
    for (int c = 0; c < format.channels; ++c) {
        const double number = load_scalar(element + c * size_bytes(format.scalar), format.scalar);
        reading.numbers.push_back(control::number_text(number, format));
    }
    return reading;
}

std::optional<Reading> Probe::read_kept(std::array<double, 2> position) {
    if (!has_whole_) return std::nullopt;
    const ArrayView kept = whole_.wait();
    return read({.data = kept.bytes.data(), .layout = kept.layout, .display = {.flip = flip_}}, position);
}

}  // namespace easel::web
