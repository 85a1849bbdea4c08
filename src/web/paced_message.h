#pragma once

#include <algorithm>
#include <functional>
#include <string>

#include "core/stopwatch.h"

namespace easel::web {

/// A message that is made again only now and then. The longer it is, the longer it stands, so that it cannot fill the
/// link.
class PacedMessage {
public:
    explicit PacedMessage(double period_ms) : period_ms_(period_ms) {}

    [[nodiscard]] const std::string& renewed(const std::function<std::string()>& make) {
        constexpr double bytes_per_ms = 300;
        if (text_.empty() ||
            age_.elapsed_ms() > std::max(period_ms_, static_cast<double>(text_.size()) / bytes_per_ms)) {
            text_ = make();
            age_.lap_ms();
        }
        return text_;
    }

private:
    double period_ms_;
    std::string text_;
    Stopwatch age_;
};

}  // namespace easel::web
