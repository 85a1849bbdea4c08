#include "engine/meter.h"

#include <fmt/ranges.h>

#include "core/text.h"

namespace easel::engine {
namespace {

using plugin::Measure;

double value_of_measure(const Measure& measure, const Totals& totals, std::size_t count) {
    const auto extreme = [&](double found) { return measure.channel == Measure::norm ? std::sqrt(found) : found; };
    switch (measure.kind) {
        case Measure::Kind::mean: return totals.sum / static_cast<double>(count);
        case Measure::Kind::min: return extreme(totals.min());
        case Measure::Kind::max: return extreme(totals.max());
        case Measure::Kind::rms: return std::sqrt(totals.squares / static_cast<double>(count));
        default: return totals.sum;
    }
}

}  // namespace

Reduction Meter::reduction_for(const Measure& measure) const {
    const Layout& layout = engine_.layout(measure.resource);
    Reduction what{layout.format, 0, layout.extent.count(), 1U << measure.channel};
    const bool needs_sum =
        measure.kind != Measure::Kind::min && measure.kind != Measure::Kind::max && measure.kind != Measure::Kind::rms;
    if (measure.channel == Measure::norm && needs_sum) what.channels |= sums_norm;
    if (measure.kind != Measure::Kind::element) return what;
    what.count = 1;
    const std::array sides{layout.extent.width, layout.extent.height, layout.extent.depth};
    for (std::size_t axis = measure.at.size(); axis-- > 0;) {
        const double index = std::floor(measure.at[axis](engine_.storage().slots()));
        if (!(index >= 0 && index < sides[axis])) {
            plugin::fail_at(measure.where, "{} is outside its buffer, which is {}: {} is {}, and may be 0 to {}",
                            measure.formula, to_string(layout.extent, layout.dimensions), "xyz"[axis], index,
                            sides[axis] - 1);
        }
        what.first = what.first * sides[axis] + static_cast<std::size_t>(index);
    }
    return what;
}

void Meter::forget() {
    results_.clear();
    rows_.clear();
    pending_.clear();
    queued_tasks_ = 0;
}

void Meter::queue(const FrameInput& input) {
    try {
        queue_row(input);
    } catch (const Error&) {
        // The frame must not count as running for ever, and it may be the one at fault.
        engine_.wait();
        throw;
    }
}

void Meter::queue_row(const FrameInput& input) {
    const std::vector<Measure>& measures = engine_.plugin()->plan.measures;
    if (measures.empty() && rows_.empty()) return;
    if (!reducer_) reducer_ = engine_.device().make_reducer();
    // An error has left the rows of an earlier version uncollected.
    if (std::exchange(version_, engine_.plugin()).lock() != engine_.plugin() && !rows_.empty()) {
        engine_.device().wait();
        reducer_->collect(results_);
        forget();
    }
    if (measures.empty()) return;

    tasks_.clear();
    pending_.resize(rows_.size() * measures.size());
    for (const Measure& measure : measures) {
        const Reduction what = reduction_for(measure);
        backend::Memory* const memory = &engine_.storage()[measure.resource].memory();
        // All that is asked of the same elements is taken in one pass over them.
        auto task = std::ranges::find_if(tasks_, [&](const backend::Reducer::Task& other) {
            return other.memory == memory && other.what.first == what.first && other.what.count == what.count;
        });
        if (task == tasks_.end()) task = tasks_.insert(task, {memory, what});
        task->what.channels |= what.channels;
        pending_.push_back({queued_tasks_ + (task - tasks_.begin()), what.count});
    }
    reducer_->queue(tasks_);
    queued_tasks_ += tasks_.size();
    rows_.push_back({input.frame, input.time});
}

void Meter::collect(const std::function<void(const MeasureRow&)>& use) {
    if (rows_.empty()) return;
    const std::vector<Measure>& measures = engine_.plugin()->plan.measures;
    reducer_->collect(results_);
    auto pending = pending_.begin();
    for (MeasureRow& row : rows_) {
        values_.clear();
        for (const Measure& measure : measures) {
            values_.push_back(value_of_measure(measure, results_[pending->result][measure.channel], pending->count));
            ++pending;
        }
        row.values = values_;
        use(row);
    }
    forget();
}

std::string csv_header(const std::vector<Measure>& measures) {
    std::string header = "frame,time";
    for (const Measure& measure : measures) header += "," + measure.name;
    return header + "\n";
}

std::string csv_line(const MeasureRow& row) {
    return fmt::format("{},{},{}\n", row.frame, row.time, fmt::join(row.values, ","));
}

}  // namespace easel::engine
