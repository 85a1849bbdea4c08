// The value under the pointer, as every front end shows it.
#pragma once

#include "source/inspection.h"

namespace easel::control {

/// The column and stored row of the element nearest to `position`, which is in fractions of the picture as shown.
[[nodiscard]] std::array<int, 2> element_at(std::array<double, 2> position, const Picture& picture);

/// One element, as stored.
struct Reading {
    /// Its index in a folded row; or its x and y, and z in a volume.
    std::vector<int> at;
    std::vector<std::string> numbers;  ///< With every digit.
    std::vector<std::string> rounded;  ///< With as many as can be taken in at a glance.

    [[nodiscard]] std::string at_text() const;
};

/// From a picture that is on loan. Blocks.
[[nodiscard]] Reading read_element(const source::NamedPicture& named, std::array<double, 2> position);
[[nodiscard]] Reading read_element(const source::Snapshot& snapshot, std::array<double, 2> position);

/// The colours of the elements around one, in rows from the top. Those outside the picture are transparent.
using Magnified = std::array<std::array<std::uint32_t, 21>, 7>;
[[nodiscard]] Magnified magnified(const source::Snapshot& snapshot, std::array<double, 2> position);

/// With no more digits than the format holds.
[[nodiscard]] std::string number_text(double value, Format format);

/// With a few digits, but enough to tell apart values that lie within `span` of each other. Integers keep them all.
[[nodiscard]] std::string rounded_text(double value, Format format, double span);

/// What the inspector says of a picture, and the choices that it has for it.
struct InspectorRows {
    std::string holds;                  ///< Its size and format.
    std::vector<std::string> channels;  ///< "all", then each; empty if it has only one.
    bool has_colormap = false;          ///< A colour map acts on one channel.
    std::array<double, 2> range{};      ///< In stored units, as the other figures are.
    std::array<float, 64> histogram{};  ///< The heights of its bars.
};

[[nodiscard]] InspectorRows inspector_rows(const source::Snapshot& snapshot, const source::PictureSettings& settings);

}  // namespace easel::control
