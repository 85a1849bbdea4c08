#pragma once

#include "control/diagnostics.h"
#include "source/source.h"

namespace easel::control {

/// Why the picture is not what the plugin's files say, as a front end shows it over the picture.
struct Problem {
    std::string title;
    /// The whole message, to copy, and for `fold_diagnostics`.
    std::string text;
    std::string advice;
    /// It may go away if memory is freed.
    bool lacks_memory = false;
    bool offers_state = false;
};

/// Nothing if all is well. `picture_error` is the front end's own, and counts if the frame has none.
[[nodiscard]] std::optional<Problem> problem_of(const source::Status& status, const source::Controls& controls,
                                                const std::string& picture_error = "");

}  // namespace easel::control
