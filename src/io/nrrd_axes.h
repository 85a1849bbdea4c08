#pragma once

#include "io/nrrd_header.h"

namespace easel::io {

/// What the axes of an NRRD file are.
struct NrrdAxes {
    Shape shape;  ///< Without the channels.
    int channels = 1;
    /// How many numbers lie between two channels of an element in the file: 1 if the channels are its fastest axis.
    std::size_t channel_stride = 1;
    bool is_colour = false;
    std::vector<double> spacing;  ///< These two are as in ReadResult.
    std::vector<std::string> units;
};

/// Notes what it guesses. Throws Error.
[[nodiscard]] NrrdAxes read_nrrd_axes(Input& input, const NrrdHeader& header);

}  // namespace easel::io
