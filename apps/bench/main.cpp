// Measures the suite, each group in a process of its own, and prints each row as it finishes. It takes the words that
// `easel` was given.
#include <algorithm>

#include "child.h"
#include "commands.h"
#include "core/text.h"
#include "figure_text.h"
#include "groups.h"
#include "report.h"
#include "saves.h"

namespace easel::bench {
namespace {

constexpr double default_group_limit_s = 300;

struct GroupEntry {
    std::string_view name;
    void (*measure)(Group&);
};

// A process each, because CUDA does not share with GLX once it has shared with EGL, and because a fault ends CUDA for
// the whole process.
constexpr std::array<GroupEntry, 16> groups{{{"frames", measure_frames},
                                             {"kernels", measure_kernels},
                                             {"specialize", measure_specialize},
                                             {"memory", measure_memory},
                                             {"reload", measure_reload},
                                             {"saves", measure_saves},
                                             {"calls", measure_calls},
                                             {"measures", measure_measures},
                                             {"start", measure_start},
                                             {"window", measure_window},
                                             {"watch_window", measure_watch_window},
                                             {"watch_browser", measure_watch_browser},
                                             {"rate_window", measure_rate_window},
                                             {"rate_browser", measure_rate_browser},
                                             {"export", measure_export},
                                             {"cpu", measure_cpu}}};

void check_flags(const Flags& options, const BenchOptions& bench_options) {
    std::vector<std::string> names;
    names.reserve(groups.size());
    for (const GroupEntry& group : groups) names.emplace_back(group.name);
    for (const std::string& name : bench_options.only) {
        if (std::ranges::count(names, name) == 0)
            fail<UsageError>("--only: there is no group \"{}\"; {}", name, suggest(name, names));
    }
    if (options.backend == backend::Kind::opencl)
        fail<UsageError>("--backend opencl: the suite's plugins are CUDA C++; use --backend cuda or cpu");
    const bool changes_plugins = options.overrides != SettingFlags{} ||
                                 !(options.preset + options.save_preset).empty() || !options.sets.empty() ||
                                 options.time || options.frames || options.tune || options.fps != Flags{}.fps;
    if (changes_plugins) {
        fail<UsageError>(
            "--suite has fixed settings, and takes only --only, --json, --backend, --device and --timeout; "
            "the other flags are for `easel bench PLUGIN`");
    }
}

/// Prints rows as they come, and keeps count.
class Printer {
public:
    explicit Printer(bool json) : json_(json) {
        if (json_) fmt::print("{{\"version\": {}, \"rows\": [", json_version);
    }

    /// A row as it travels between processes: its status in one character, then what to print.
    [[nodiscard]] std::string encode(const Outcome& outcome) const {
        return static_cast<char>('0' + static_cast<int>(outcome.status)) +
               (json_ ? as_json(outcome) : as_text(outcome));
    }

    void print(const std::string& encoded) {
        if (json_) fmt::print("{}\n", counts_.empty() ? "" : ",");
        ++counts_[static_cast<Status>(encoded[0] - '0')];
        fmt::print("{}", encoded.substr(1));
        std::fflush(stdout);
    }

    /// Returns whether all went well.
    bool finish(const std::vector<std::pair<std::string_view, double>>& seconds) {
        std::vector<std::string> times;
        times.reserve(seconds.size());
        for (const auto& [group, time_s] : seconds)
            times.push_back(json_ ? fmt::format("\"{}\": {:.2f}", group, time_s)
                                  : fmt::format("{} {:.1f} s", group, time_s));
        std::vector<std::string> totals;
        totals.reserve(counts_.size());
        for (const auto& [status, count] : counts_) totals.push_back(fmt::format("{} {}", count, name_of(status)));
        if (json_) {
            fmt::print("\n], \"seconds\": {{{}}}}}\n", join(times));
        } else {
            fmt::print("\n{} ({})\n", join(totals), join(times));
        }
        return !counts_.contains(Status::wrong) && !counts_.contains(Status::failed);
    }

private:
    bool json_;
    std::map<Status, int> counts_;
};

void run_group(const GroupEntry& entry, const Flags& options, Printer& printer) {
    std::vector<Row> rows = all_rows();
    std::erase_if(rows, [&](const Row& row) { return row.group() != entry.name; });
    Child child([&](const Child::Send& send) {
        Group(options, rows, [&](const Outcome& outcome) { send(printer.encode(outcome)); }).run(entry.measure);
    });
    const double limit_s = options.timeout_s.value_or(default_group_limit_s);
    const Stopwatch clock;
    const auto left_ms = [&] { return limit_s > 0 ? 1000 * limit_s - clock.elapsed_ms() : INFINITY; };
    // It goes on past the last row, until the child has cleared up.
    std::size_t done = 0;
    for (; const std::optional<std::string> message = child.receive(left_ms()); ++done) printer.print(*message);
    const std::string ending = child.ending().value_or(
        fmt::format("was stopped by the time limit of {} s for a group; --timeout sets it", limit_s));
    for (; done < rows.size(); ++done)
        printer.print(printer.encode({.row = rows[done], .status = Status::failed, .reason = "its process " + ending}));
}

/// False if a row failed or gave a wrong answer; a missed target is not a failure.
bool run_suite(const Flags& options, const BenchOptions& bench_options) {
    check_flags(options, bench_options);
    Printer printer(bench_options.json);
    std::vector<std::pair<std::string_view, double>> seconds;
    for (const GroupEntry& group : groups) {
        if (!bench_options.only.empty() && std::ranges::count(bench_options.only, group.name) == 0) continue;
        const Stopwatch clock;
        run_group(group, options, printer);
        seconds.emplace_back(group.name, clock.elapsed_ms() / 1000);
    }
    return printer.finish(seconds);
}

}  // namespace
}  // namespace easel::bench

int main(int argc, char** argv) {
    using namespace easel;
    return app::exit_code_of([&] {
        const app::CommandLine command = app::parse_command_line({argv + 1, argv + argc});
        if (!command.bench.suite) fail<UsageError>("this program is started by `easel bench --suite`");
        return bench::run_suite(command.options, command.bench) ? 0 : 1;
    });
}
