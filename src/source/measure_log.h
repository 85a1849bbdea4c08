#pragma once

#include "engine/meter.h"
#include "source/series.h"

namespace easel::source {

/// An empty plot for each measure.
[[nodiscard]] std::vector<Series> plots_of(const std::vector<plugin::Measure>& measures);
void add_to_plots(const engine::MeasureRow& row, std::vector<Series>& plots);

/// A watched plugin's measures since its start, in bounded memory. When it is full, every other row is dropped.
class MeasureLog {
public:
    static constexpr std::size_t most_numbers = std::size_t{1} << 21U;

    /// Starts over, and gives `plots` one series for each measure, unless they are the same as before.
    void follow(const std::vector<plugin::Measure>& measures, std::vector<Series>& plots);
    /// Adds to the plots too. A frame that is not after the last one starts both over.
    void add(const engine::MeasureRow& row, std::vector<Series>& plots);
    /// For a state that has been loaded: keeps the rows before it, if it is a frame of this very run.
    void go_on_from(const engine::MeasureRow& row, std::vector<Series>& plots);
    void start_over(std::vector<Series>& plots);

    [[nodiscard]] std::string csv() const;

private:
    [[nodiscard]] engine::MeasureRow row_at(const std::vector<double>& numbers, std::size_t at) const;
    [[nodiscard]] std::size_t row_length() const { return measures_.size() + 2; }

    std::vector<plugin::Measure> measures_;
    std::vector<double> numbers_;  ///< Each row's frame, time and values.
    std::int64_t every_ = 1;
    std::int64_t last_frame_ = -1;
};

}  // namespace easel::source
