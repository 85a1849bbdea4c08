#include "io/tiff_scale.h"

#include <cmath>

#include "core/text.h"

namespace easel::io {
namespace {

/// What lies between the first `opening` and the next `closing`. Empty if there is no `opening`.
std::string_view text_after(std::string_view text, const std::string& opening, char closing) {
    const std::size_t at = text.find(opening);
    if (at == std::string_view::npos) return {};
    text.remove_prefix(at + opening.size());
    return text.substr(0, text.find(closing));
}

double positive_or_zero(double value) { return std::isfinite(value) && value > 0 ? value : 0; }

TiffScale ome_scale(std::string_view description) {
    const std::string_view pixels = text_after(description, "Pixels ", '>');
    const auto attribute = [&](const std::string& name) { return text_after(pixels, name + "=\"", '"'); };
    const auto count = [&](const char* name) { return parse_count(attribute(name)).value_or(1); };
    TiffScale scale{.channels = count(" SizeC"), .slices = count(" SizeZ"), .times = count(" SizeT")};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const std::string name = std::string("PhysicalSize") + "XYZ"[axis];
        scale.spacing[axis] = positive_or_zero(parse_number(attribute(name)).value_or(0));
        scale.units[axis] = attribute(name + "Unit").empty() ? "µm" : unit_text(attribute(name + "Unit"));
    }
    return scale;
}

TiffScale imagej_scale(std::string_view description, std::array<double, 2> pixel_size) {
    const auto value = [&](const std::string& key) { return text_after(description, "\n" + key + "=", '\n'); };
    const auto count = [&](const char* key) { return parse_count(value(key)).value_or(1); };
    TiffScale scale{.channels = count("channels"), .slices = count("slices"), .times = count("frames")};
    if (scale.channels == 1 && scale.slices == 1 && scale.times == 1) scale.slices = count("images");
    if (value("unit").empty() && value("spacing").empty()) return scale;
    scale.spacing = {pixel_size[0], pixel_size[1], positive_or_zero(parse_number(value("spacing")).value_or(1))};
    const std::array<std::string_view, 3> units{value("unit"), value("yunit"), value("zunit")};
    for (std::size_t axis = 0; axis < 3; ++axis)
        scale.units[axis] = unit_text(replace_all(units[axis].empty() ? units[0] : units[axis], "\\u00B5", "µ"));
    return scale;
}

}  // namespace

TiffScale read_tiff_scale(const TiffFile& file) {
    const std::string_view description = file.tag(TIFFTAG_IMAGEDESCRIPTION, static_cast<const char*>(""));
    if (contains(description, "<OME")) return ome_scale(description);
    const auto size_at = [&](std::uint32_t tag) { return positive_or_zero(1.0 / file.tag(tag, 0.0F)); };
    const std::array pixel_size{size_at(TIFFTAG_XRESOLUTION), size_at(TIFFTAG_YRESOLUTION)};
    if (description.starts_with("ImageJ=")) return imagej_scale(description, pixel_size);
    // Dots per inch are for a printer, and most programs write some whether they know any or not.
    if (file.tag<std::uint16_t>(TIFFTAG_RESOLUTIONUNIT, RESUNIT_INCH) != RESUNIT_CENTIMETER) return {};
    return {{pixel_size[0], pixel_size[1], 0}, {"cm", "cm", ""}};
}

}  // namespace easel::io
