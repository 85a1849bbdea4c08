// What a plugin's measures add to a frame.

#include <cmath>

#include "groups.h"
#include "subject.h"

namespace easel::bench {
namespace {

/// What the measures of `ink` should be, in their order.
std::vector<double> expected_measures(const HostArray& ink) {
    std::array<double, 3> sums{};
    double squares = 0;
    double least = INFINITY;
    double greatest = -INFINITY;
    double longest = 0;
    for (int y = 0; y < ink.extent().height; ++y) {
        for (int x = 0; x < ink.extent().width; ++x) {
            const std::array value{ink.at(x, y, 0, 0), ink.at(x, y, 0, 1), ink.at(x, y, 0, 2)};
            std::ranges::transform(sums, value, sums.begin(), std::plus());
            squares += value[0] * value[0];
            least = std::min(least, value[1]);
            greatest = std::max(greatest, value[2]);
            longest = std::max(longest, std::hypot(value[0], value[1], value[2]));
        }
    }
    const auto count = static_cast<double>(ink.extent().count());
    return {sums[0],
            sums[1],
            sums[2],
            sums[0] / count,
            least,
            greatest,
            std::sqrt(squares / count),
            longest,
            ink.at(960, 540, 0, 0),
            ink.at(100, 1000, 0, 2)};
}

Result time_measures(const Group& group) {
    Flags options = group.options_for("fluid", size_1080p);
    options.overrides.measures = {"a=sum(ink.x)",      "b=sum(ink.y)",      "c=sum(ink.z)", "d=mean(ink.x)",
                                  "e=min(ink.y)",      "f=max(ink.z)",      "g=rms(ink.x)", "h=max(ink.norm)",
                                  "i=ink.x[960, 540]", "j=ink.z[100, 1000]"};
    Subject subject(options);
    engine::Meter meter(subject.engine());
    std::vector<double> found;
    const auto measured_step = [&] {
        subject.queue();
        meter.queue(subject.input());
        subject.engine().wait();
        meter.collect([&](const engine::MeasureRow& row) { found.assign(row.values.begin(), row.values.end()); });
    };
    // They take turns frame by frame, so that whatever slows the host or the card slows both.
    std::vector<double> without_us;
    std::vector<double> with_us;
    for (Stopwatch clock; with_us.size() < 2000;) {
        subject.step();
        without_us.push_back(1000 * clock.lap_ms());
        measured_step();
        with_us.push_back(1000 * clock.lap_ms());
    }
    Tally tally(1e-9);
    const std::vector<double> expected = expected_measures(subject.read("ink"));
    for (int i = 0; i < std::ssize(expected); ++i) {
        const double scale = std::max(1.0, std::abs(expected[i]));
        tally.add(found.at(i) / scale, expected[i] / scale, i);
    }
    return {{summarize(with_us), tally.verdict()}, Measured{summarize(without_us)}};
}

}  // namespace

void measure_measures(Group& group) {
    group.require_gpu();
    group.row("fluid", [&] { return time_measures(group); });
}

}  // namespace easel::bench
