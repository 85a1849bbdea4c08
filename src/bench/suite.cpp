#include "bench/suite.h"

#include <algorithm>

#include "bench/child.h"
#include "bench/groups.h"
#include "bench/report.h"
#include "core/text.h"

namespace easel::bench {
namespace {

constexpr double default_group_limit_s = 300;

struct GroupEntry {
    std::string_view name;
    void (*measure)(Group&);
};

// A process each, because CUDA does not share with GLX once it has shared with EGL, and because a fault ends CUDA for
// the whole process.
constexpr std::array<GroupEntry, 8> groups{{{"frames", measure_frames},
                                            {"kernels", measure_kernels},
                                            {"memory", measure_memory},
                                            {"reload", measure_reload},
                                            {"start", measure_start},
                                            {"window", measure_window},
                                            {"export", measure_export},
                                            {"cpu", measure_cpu}}};

void check_flags(const control::Options& options, const BenchOptions& bench_options) {
    std::vector<std::string> names;
    names.reserve(groups.size());
    for (const GroupEntry& group : groups) names.emplace_back(group.name);
    for (const std::string& name : bench_options.only) {
        if (std::ranges::count(names, name) == 0)
            fail<UsageError>("--only: there is no group \"{}\"; {}", name, suggest(name, names));
    }
    if (options.backend == backend::Kind::opencl)
        fail<UsageError>("--backend opencl: the suite's plugins are CUDA C++; use --backend cuda or cpu");
    const plugin::Overrides& given = options.overrides;
    const bool changes_plugins =
        !(given.size + given.kernel + given.format + given.block + given.grid + options.preset + options.save_preset)
             .empty() ||
        given.args.size() + given.inputs.size() + given.include_folders.size() + given.defines.size() +
                options.sets.size() >
            0 ||
        given.flip || given.debug || options.time || options.frames || options.tune ||
        options.fps != control::Options{}.fps;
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

void run_group(const GroupEntry& entry, const control::Options& options, Printer& printer) {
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

}  // namespace

bool run_suite(const control::Options& options, const BenchOptions& bench_options) {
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

}  // namespace easel::bench
