#pragma once

#include "studio/ui.h"

namespace easel::studio {

/// Where a frame's time goes: each pass by the device's own clock, its launches, and presenting.
class ProfileTab {
public:
    void draw(const Ui& ui);

private:
    /// Each pass's newest times, the oldest first.
    std::vector<std::vector<float>> histories_;
    std::weak_ptr<const source::Description> version_;
    std::int64_t frame_ = -1;
};

}  // namespace easel::studio
