#pragma once

#include "easel/opencl.h"

namespace easel::cl {

/// The sources as the one text that the driver gets, each ending its last line.
[[nodiscard]] std::string joined_text(const std::vector<Source>& sources);

/// A driver's log for that text, with each message as `name:line: error: text` in the source that it is about.
[[nodiscard]] std::string place_messages(std::string_view log, const std::vector<Source>& sources);

}  // namespace easel::cl
