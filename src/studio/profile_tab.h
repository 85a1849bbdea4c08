#pragma once

#include "studio/ui.h"

namespace easel::studio {

/// Where a frame's time goes: each pass by the device's own clock, its launches, and presenting.
class ProfileTab {
public:
    void draw(const Ui& ui);

private:
    /// The newest times, in a ring.
    struct History {
        std::array<float, 120> times_ms{};
        int next = 0;
    };

    std::vector<History> histories_;
    std::weak_ptr<const source::Description> version_;
    std::int64_t frame_ = -1;
};

}  // namespace easel::studio
