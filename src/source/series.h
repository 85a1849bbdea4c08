#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace easel::source {

/// A number that is followed along x, in bounded memory. As it grows, neighbouring values share a bin, which keeps
/// their extremes, so a spike is never lost.
class Series {
public:
    struct Bin {
        double first_x = 0;
        double last_x = 0;
        double least = 0;
        double greatest = 0;
        double mean = 0;
        std::int64_t count = 0;
    };
    static constexpr std::size_t most_bins = 256;

    explicit Series(std::string name) : label(std::move(name)) {}

    /// Without an x, it is one more than the last, from 0. A smaller x than the last starts the series again. A value
    /// that is not finite is in no bin.
    void add(std::optional<double> x, double value);
    [[nodiscard]] const std::vector<Bin>& bins() const { return bins_; }
    [[nodiscard]] bool is_empty() const { return !last_x_; }
    [[nodiscard]] double latest() const { return latest_; }

    std::string label;
    std::string x_label;
    bool is_log = false;

private:
    std::vector<Bin> bins_;
    std::int64_t values_in_bin_ = 1;
    std::optional<double> last_x_;
    double latest_ = NAN;
};

}  // namespace easel::source
