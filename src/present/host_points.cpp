#include "present/host_points.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <vector>

#include "core/numbers.h"
#include "core/projection.h"

namespace easel::present {
namespace {

using Vector4 = std::array<float, 4>;

/// Placing and colouring a point takes about as long as painting this many pixels.
constexpr double work_to_place = 16;

Vector4 transformed(const Matrix4& matrix, const Vector4& vector) {
    Vector4 result{};
    for (std::size_t i = 0; i < matrix.size(); ++i) result[i / 4] += matrix[i] * vector[i % 4];
    return result;
}

/// From 0 to 1.
Vector4 color_of(const Shape& shape, std::size_t index) {
    Vector4 color{1, 1, 1, 1};
    if (shape.colors == nullptr) return color;
    const Format format = shape.color_format;
    const std::size_t step = size_bytes(format.scalar);
    const std::byte* element = static_cast<const std::byte*>(shape.colors) + index * step * format.channels;
    const double unit = is_float(format.scalar) ? 1 : range_of(format.scalar).highest;
    for (int channel = 0; channel < format.channels; ++channel) {
        const double value = load_scalar(element + channel * step, format.scalar) / unit;
        color[channel] = static_cast<float>(value > 0 ? std::min(value, 1.0) : 0);
    }
    if (format.encoding == Encoding::normalized_bgr) std::swap(color[0], color[2]);
    return color;
}

/// What one point does to each pixel under it, in 16.16 fixed point.
class Ink {
public:
    Ink(Vector4 color, Blend blend) {
        const float alpha = blend == Blend::none ? 1 : color[3];
        color[3] = 1;
        for (std::size_t channel = 0; channel < 4; ++channel) {
            added_[channel] = static_cast<std::uint32_t>(one * (255 * color[channel] * alpha + 0.5f));
            kept_[channel] = static_cast<std::uint32_t>(one * (blend == Blend::add && channel < 3 ? 1 : 1 - alpha));
        }
    }

    void apply(std::uint8_t* pixel) const {
        for (std::size_t channel = 0; channel < 4; ++channel)
            pixel[channel] = std::min((added_[channel] + pixel[channel] * kept_[channel]) >> 16U, 255U);
    }

private:
    static constexpr float one = 65536;
    std::array<std::uint32_t, 4> added_{};
    std::array<std::uint32_t, 4> kept_{};
};

/// The first pixel, and one past the last, whose centres lie within `reach` of `centre`.
std::pair<int, int> covered_pixels(float centre, float reach, int count) {
    const auto first_from = [&](float edge) {
        return static_cast<int>(std::clamp(std::ceil(edge - 0.5f), 0.0f, static_cast<float>(count)));
    };
    return {first_from(centre - reach), first_from(centre + reach)};
}

class PointPainter {
public:
    PointPainter(const Geometry& geometry, std::span<std::uint8_t> pixels, Extent extent)
        : to_eye_(to_eye_matrix(geometry)),
          projection_(projection_matrix(geometry, extent)),
          pixels_(pixels),
          extent_(extent) {
        if (std::ranges::count(geometry.shapes, Blend::none, &Shape::blend) > 0)
            distances_.assign(extent.count(), INFINITY);
    }

    void paint(const Shape& shape, std::size_t index) {
        Vector4 position{0, 0, 0, 1};
        std::memcpy(position.data(),
                    static_cast<const std::byte*>(shape.positions) + index * shape.layout.format.element_bytes(),
                    3 * sizeof(float));
        const auto [clip_x, clip_y, clip_z, distance] = transformed(projection_, transformed(to_eye_, position));
        const float centre_x = (clip_x / distance + 1) / 2 * static_cast<float>(extent_.width);
        const float centre_y = (clip_y / distance + 1) / 2 * static_cast<float>(extent_.height);
        if (!std::isfinite(centre_x + centre_y) || clip_z < -distance) return;

        const Ink ink(color_of(shape, index), shape.blend);
        const float radius = std::max(shape.point_size, 1.0f) / 2;
        const auto [top, bottom] = covered_pixels(centre_y, radius, extent_.height);
        for (int y = top; y < bottom; ++y) {
            const float above = static_cast<float>(y) + 0.5f - centre_y;
            // As in shaders/points.frag, only larger points are round.
            const float reach = radius > 1 ? std::sqrt(std::max(0.0f, radius * radius - above * above)) : radius;
            const auto [left, right] = covered_pixels(centre_x, reach, extent_.width);
            const std::size_t row = static_cast<std::size_t>(y) * extent_.width;
            for (std::size_t at = row + left; at < row + right; ++at) {
                if (!distances_.empty() && distance > distances_[at]) continue;
                if (shape.blend == Blend::none) distances_[at] = distance;
                ink.apply(&pixels_[4 * at]);
            }
        }
    }

private:
    Matrix4 to_eye_;
    Matrix4 projection_;
    std::span<std::uint8_t> pixels_;
    Extent extent_;
    std::vector<float> distances_;  ///< Of the nearest opaque point on each pixel. Empty if no shape is opaque.
};

}  // namespace

double points_work(const Geometry& geometry) {
    double work = 0;
    for (const Shape& shape : geometry.shapes) {
        if (shape.primitive != Primitive::points) return INFINITY;
        work += static_cast<double>(shape.count) * (work_to_place + shape.point_size * shape.point_size);
    }
    return work;
}

void paint_points(const Geometry& geometry, std::span<std::uint8_t> pixels, Extent extent) {
    PointPainter painter(geometry, pixels, extent);
    for (const Shape& shape : geometry.shapes) {
        for (std::size_t index = 0; index < shape.count; ++index) painter.paint(shape, index);
    }
}

}  // namespace easel::present
