#pragma once

#include "flags.h"
#include "rows.h"

namespace easel::bench {

inline constexpr Extent size_4k{3840, 2160};
inline constexpr Extent size_1080p{1920, 1080};

/// This machine cannot run a row. The message says why.
class Unavailable : public Error {
public:
    using Error::Error;
};

/// The rows that one process measures. Each is reported once, in order.
class Group {
public:
    Group(Flags options, std::vector<Row> rows, std::function<void(const Outcome&)> report)
        : options_(std::move(options)), rows_(std::move(rows)), report_(std::move(report)) {}

    /// Calls `measure`. What that throws is the reason for every row that it did not reach.
    void run(void (*measure)(Group&));
    /// Measures and reports the next row, which must be `name`. If `measure` throws, only this row is lost.
    void row(std::string_view name, const std::function<Result()>& measure);

    /// The flags for a gallery plugin or a file, on the back end and device that the user chose.
    [[nodiscard]] Flags options_for(const std::string& plugin, std::optional<Extent> size = std::nullopt) const;
    /// Makes the chosen GPU this thread's, and returns its number. Throws Unavailable if there is none, or Error if
    /// the user demanded one.
    int require_gpu();
    /// Names what the following rows run on.
    void runs_on(std::string device) { device_ = std::move(device); }
    /// The following rows are not run as their targets mean, so they have none.
    void waive_targets(std::string reason) { waiver_ = std::move(reason); }

private:
    void report_failure(const std::exception& error);

    Flags options_;
    std::vector<Row> rows_;
    std::function<void(const Outcome&)> report_;
    std::size_t next_ = 0;
    std::string device_;
    std::string waiver_;
};

/// A function that calls `measure` the first time, and gives the same answer afterwards: for rows that share a side.
template <class Measure>
[[nodiscard]] auto once(Measure measure) {
    return [measure, answer = std::make_shared<std::optional<Measured>>()] {
        if (!*answer) *answer = measure();
        return **answer;
    };
}

/// The path of one of the suite's own files, from assets/bench.
[[nodiscard]] std::string suite_file(std::string_view name);

/// Throws Unavailable.
void require_display();

// docs/benchmarks.md has the method of each.
void measure_frames(Group& group);
void measure_kernels(Group& group);
void measure_specialize(Group& group);
void measure_calls(Group& group);
void measure_measures(Group& group);
void measure_memory(Group& group);
void measure_reload(Group& group);
void measure_start(Group& group);
void measure_window(Group& group);
void measure_watch_window(Group& group);
void measure_watch_browser(Group& group);
void measure_rate_window(Group& group);
void measure_rate_browser(Group& group);
void measure_export(Group& group);
void measure_cpu(Group& group);

}  // namespace easel::bench
