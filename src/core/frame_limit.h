#pragma once

#include <cmath>
#include <cstdlib>

#include "core/fail.h"
#include "core/text.h"

namespace easel {

/// $EASEL_FRAMES, which lets a test end a program's loop. Throws Error if it is not a count.
inline std::optional<std::int64_t> frame_limit() {
    const char* text = std::getenv("EASEL_FRAMES");
    if (text == nullptr || *text == '\0') return std::nullopt;
    const double frames = parse_number(text).value_or(0);
    if (!(frames >= 1 && frames <= 1e15) || frames != std::floor(frames)) {
        fail("EASEL_FRAMES is \"{}\"; it takes a whole number of frames, 1 or more", text);
    }
    return static_cast<std::int64_t>(frames);
}

}  // namespace easel
