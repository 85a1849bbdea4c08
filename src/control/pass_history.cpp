#include "control/pass_history.h"

#include <utility>

namespace easel::control {

void PassHistory::follow(const source::Status& status, std::int64_t frame) {
    if (version_.lock() != status.description) times_ms_.clear();
    version_ = status.description;
    times_ms_.resize(status.passes.size());
    if (status.passes.empty() || std::exchange(frame_, frame) == frame) return;
    for (std::size_t pass = 0; pass < times_ms_.size(); ++pass) {
        std::vector<float>& times = times_ms_[pass];
        if (const std::optional<double> elapsed_ms = status.passes[pass].elapsed_ms)
            times.push_back(static_cast<float>(*elapsed_ms));
        if (times.size() > most_frames) times.erase(times.begin());
    }
}

}  // namespace easel::control
