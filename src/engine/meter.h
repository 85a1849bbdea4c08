#pragma once

#include "engine/engine.h"

namespace easel::engine {

/// The measures of one frame.
struct MeasureRow {
    std::int64_t frame = 0;
    double time = 0;
    std::span<const double> values;  ///< In the plan's order.
};

/// Takes a plugin's measures. Whoever has the engine uses it, and it must not outlive the engine.
class Meter {
public:
    explicit Meter(Engine& engine) : engine_(engine) {}

    /// Queues them after the frame that has just been queued. Throws Error for an element outside its buffer.
    void queue(const FrameInput& input);
    /// Gives `use` each row since the last call. The engine must have been waited for, and not have another plugin.
    void collect(const std::function<void(const MeasureRow&)>& use);

private:
    /// Where a measure's number will be among the results.
    struct Pending {
        std::size_t result = 0;
        std::size_t count = 0;
    };

    void queue_row(const FrameInput& input);
    void forget();
    [[nodiscard]] Reduction reduction_for(const plugin::Measure& measure) const;

    Engine& engine_;
    std::unique_ptr<backend::Reducer> reducer_;
    std::weak_ptr<const CompiledPlugin> version_;
    std::vector<backend::Reducer::Task> tasks_;
    std::size_t queued_tasks_ = 0;
    std::vector<MeasureRow> rows_;
    std::vector<Pending> pending_;
    std::vector<ChannelTotals> results_;
    std::vector<double> values_;
};

/// A CSV file's first line, and one of its others. A number has the digits that tell it from every other double.
[[nodiscard]] std::string csv_header(const std::vector<plugin::Measure>& measures);
[[nodiscard]] std::string csv_line(const MeasureRow& row);

}  // namespace easel::engine
