#include "source/measure_log.h"

namespace easel::source {

std::vector<Series> plots_of(const std::vector<plugin::Measure>& measures) {
    std::vector<Series> plots;
    plots.reserve(measures.size());
    for (const plugin::Measure& measure : measures) plots.emplace_back(measure.name).x_label = "time";
    return plots;
}

void add_to_plots(const engine::MeasureRow& row, std::vector<Series>& plots) {
    for (std::size_t i = 0; i < plots.size(); ++i) plots[i].add(row.time, row.values[i]);
}

void MeasureLog::follow(const std::vector<plugin::Measure>& measures, std::vector<Series>& plots) {
    const auto is_same = [](const plugin::Measure& a, const plugin::Measure& b) {
        return a.name == b.name && a.formula == b.formula;
    };
    if (std::ranges::equal(measures, measures_, is_same)) return;
    measures_ = measures;
    start_over(plots);
}

void MeasureLog::start_over(std::vector<Series>& plots) {
    numbers_.clear();
    every_ = 1;
    last_frame_ = -1;
    plots = plots_of(measures_);
}

void MeasureLog::add(const engine::MeasureRow& row, std::vector<Series>& plots) {
    if (row.frame <= last_frame_) start_over(plots);
    last_frame_ = row.frame;
    add_to_plots(row, plots);

    if (numbers_.size() + row_length() > most_numbers) {
        every_ *= 2;
        std::size_t kept = 0;
        for (std::size_t at = 0; at < numbers_.size(); at += row_length()) {
            if (static_cast<std::int64_t>(numbers_[at]) % every_ != 0) continue;
            for (std::size_t i = 0; i < row_length(); ++i) numbers_[kept++] = numbers_[at + i];
        }
        numbers_.resize(kept);
    }
    if (row.frame % every_ != 0) return;
    numbers_.insert(numbers_.end(), {static_cast<double>(row.frame), row.time});
    numbers_.insert(numbers_.end(), row.values.begin(), row.values.end());
}

engine::MeasureRow MeasureLog::row_at(const std::vector<double>& numbers, std::size_t at) const {
    return {static_cast<std::int64_t>(numbers[at]), numbers[at + 1],
            std::span(numbers).subspan(at + 2, measures_.size())};
}

void MeasureLog::go_on_from(const engine::MeasureRow& row, std::vector<Series>& plots) {
    const std::vector<double> earlier = std::exchange(numbers_, {});
    std::size_t end = 0;
    while (end < earlier.size() && row_at(earlier, end).frame < row.frame) end += row_length();
    const bool is_same_run = end < earlier.size() && engine::csv_line(row_at(earlier, end)) == engine::csv_line(row);
    const std::int64_t every = every_;
    start_over(plots);
    if (is_same_run) every_ = every;
    for (std::size_t at = 0; is_same_run && at < end; at += row_length()) add(row_at(earlier, at), plots);
    add(row, plots);
}

std::string MeasureLog::csv() const {
    std::string text = engine::csv_header(measures_);
    for (std::size_t at = 0; at < numbers_.size(); at += row_length()) text += engine::csv_line(row_at(numbers_, at));
    return text;
}

}  // namespace easel::source
