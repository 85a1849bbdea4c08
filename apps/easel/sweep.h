#pragma once

#include "flags.h"

namespace easel::app {

/// A parameter, the view or the camera, moving at an even pace from the first frame to the last.
class Sweep {
public:
    /// Reads NAME=FROM:TO, with each end as `--set` takes it. The plan must outlive it. Throws UsageError.
    Sweep(const std::string& text, const plugin::Plan& plan);

    /// `fraction` is 0 at FROM and 1 at TO. Whole-number parameters are rounded.
    void apply(double fraction, engine::FrameInput& input) const;

    [[nodiscard]] const std::string& name() const { return name_; }
    /// Null for the view and the camera.
    [[nodiscard]] const plugin::Param* param() const { return param_; }
    /// NAME=FROM:TO, the same however the numbers were written.
    [[nodiscard]] std::string text() const;

private:
    std::string name_;
    const plugin::Param* param_;
    plugin::Numbers from_;
    plugin::Numbers to_;
};

}  // namespace easel::app
