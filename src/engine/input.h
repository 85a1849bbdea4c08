#pragma once

#include "easel/io.h"
#include "engine/feed.h"
#include "plugin/plan.h"
#include "plugin/settings.h"

namespace easel::engine {

struct InputContents {
    std::shared_ptr<const HostArray> array;
    std::shared_ptr<Feed> feed;  ///< For an input that is a video, whose first frame `array` is.
    std::vector<std::string> notes;
    plugin::FileLayout file;
};

/// Gives an array the format that kernels get.
void convert_input(HostArray& array, Format format);

/// An input's or a buffer's file, in the format that kernels get. Throws Error, starting with the setting's place.
/// `format` is what its pointers ask for, if the settings give none.
[[nodiscard]] InputContents read_input(const plugin::ResourceSettings& resource, std::optional<Format> format = {});

// The steps of read_input, for a caller that must see a file before it can choose the format.

/// Throws Error for a size that is not plain numbers.
[[nodiscard]] ReadOptions read_options(const plugin::ResourceSettings& resource);
/// Whether a reader's message names one of a table's settings.
[[nodiscard]] bool advises_an_option(const std::string& message);
/// Converts what was read, and notes what that loses.
[[nodiscard]] InputContents prepare_input(ReadResult read, const plugin::ResourceSettings& resource, Format format);

}  // namespace easel::engine
