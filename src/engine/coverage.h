// Which part of its target a launch has written, and what that says about the kernel.
#pragma once

#include "easel/host_array.h"
#include "plugin/plan.h"

namespace easel::engine {

/// What to fill a target with, to see what a kernel leaves alone: the least number that is not zero, as it is the least
/// likely to upset a kernel that reads it.
[[nodiscard]] HostArray marked_array(const Layout& layout);

/// Whether so much of it is zero, or its end is, that some may never have been written.
[[nodiscard]] bool may_be_unwritten(const HostArray& array);
[[nodiscard]] bool is_blank(const HostArray& array);

struct Coverage {
    std::string finding;  ///< What was written, the likely cause and its cure; empty if all seems well.
    bool has_known_cause = false;
};

/// `from_zeros` is the target after a frame, and `from_marks` is the same after one that began with `marked_array`.
/// Without that, every zero counts as unwritten.
[[nodiscard]] Coverage judge_coverage(const HostArray& from_zeros, const HostArray* from_marks,
                                      const plugin::ResourceSettings& target);

/// Another length of row, among its height and the usual ones, at which the picture is far smoother; or 0.
[[nodiscard]] int smoother_row_length(const HostArray& picture);

}  // namespace easel::engine
