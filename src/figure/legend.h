// What is known of a picture beyond its colours. Positions are fractions of it, from the corner of element (0, 0).
#pragma once

#include <functional>
#include <memory>

#include "core/picture.h"
#include "core/sampling.h"
#include "figure/contours.h"

namespace easel::figure {

struct Contour {
    double level = 0;  ///< As the display's range counts.
    std::vector<Line> lines;
};

/// A two-channel picture at evenly spaced points.
struct ArrowField {
    int columns = 0;
    int rows = 0;
    std::vector<double> x;
    std::vector<double> y;
    double longest = 0;  ///< Of the finite ones.
};

struct Legend {
    std::string label;
    std::optional<Axes> axes;
    std::shared_ptr<const ArrowField> arrows;
    std::vector<bool> is_light_under_arrows;
    std::vector<Contour> contours;

    [[nodiscard]] bool is_empty() const { return label.empty() && !axes && !arrows && contours.empty(); }
};

/// As easel::sample_picture, wherever the picture lies.
using Sampler = std::function<std::vector<double>(const Picture&, const Lattice&)>;

/// How finely contours are traced.
struct Detail {
    int longest_side = 0;  ///< A larger picture is sampled down to this.
    /// A noisy picture is sampled ever more coarsely, until its contours have no more points than this.
    std::size_t most_points = 0;
};
inline constexpr Detail live_detail{256, 12000};
inline constexpr Detail saved_detail{1024, 1000000};

/// Adds what depends on the picture's values and display: contours at about so many round levels within its range, if
/// it shows one channel; and whether black or white shows under each arrow.
void complete(Legend& legend, const Picture& picture, int contours, Detail detail, const Sampler& sample);

/// Whether black shows better than white on an RGBA8 colour.
[[nodiscard]] bool is_light(std::uint32_t color);

/// Some thirty along the picture's longer side.
[[nodiscard]] std::shared_ptr<const ArrowField> sample_arrows(const Picture& field, const Sampler& sample);

/// The axes, with an axis that has no ends counting elements.
[[nodiscard]] Axes with_ends(Axes axes, Extent extent);

}  // namespace easel::figure
