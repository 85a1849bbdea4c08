#include "render_monitor.h"

#include <fmt/format.h>
#include <sys/ioctl.h>

#include <algorithm>
#include <cmath>

namespace easel::app {
namespace {

constexpr std::array signals{SIGINT, SIGTERM, SIGHUP};
constexpr std::chrono::milliseconds tick(100);
/// Launchers send a signal both to the process and to its group. Only one that comes this much later is a second one.
constexpr int ticks_of_grace = 5;

// A signal handler can reach nothing but globals.
std::atomic<int> caught = 0;
std::atomic<bool> next_is_final = false;

void on_signal(int signal) {
    caught = signal;
    if (!next_is_final) return;
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

std::string duration_text(double seconds) {
    const auto whole = static_cast<std::int64_t>(std::ceil(std::min(seconds, 1e15)));
    if (whole < 60) return fmt::format("{} s", whole);
    if (whole < 3600) return fmt::format("{} min {:02} s", whole / 60, whole % 60);
    return fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

int terminal_columns() {
    winsize size{};
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

double ProgressMeter::per_second(const Progress& now) {
    if (now.unit != stage_start_.unit) {
        stage_start_ = now;
        stage_clock_.lap_ms();
    }
    return 1000 * static_cast<double>(now.done - stage_start_.done) / stage_clock_.elapsed_ms();
}

std::string progress_text(const Progress& progress, double rate) {
    std::string line = fmt::format("{}/{} {}", progress.done, progress.total, progress.unit);
    if (rate > 0) {
        line += fmt::format(", {:.{}f} a second, {} left", rate, rate < 10 ? 2 : 0,
                            duration_text(static_cast<double>(progress.total - progress.done) / rate));
    }
    return line;
}

std::string progress_line(const Progress& progress, double rate, int columns) {
    std::string line = progress_text(progress, rate);
    // Its width follows the text's only when that is very long, so that it does not jitter.
    if (const int width = std::min(30, columns - std::max(56, static_cast<int>(line.size()) + 3)); width >= 10) {
        line = fmt::format("[{:.<{}}] {}", std::string(static_cast<int>(width * progress.share()), '#'), width, line);
    }
    return line.substr(0, std::max(0, columns));
}

RenderMonitor::RenderMonitor(std::vector<record::Pipeline*> pipelines, Duties duties)
    : pipelines_(std::move(pipelines)),
      duties_(std::move(duties)),
      draws_(duties_.progress && isatty(STDERR_FILENO) != 0) {
    caught = 0;
    next_is_final = false;
    thread_ = std::jthread([this](const std::stop_token& stop) { watch(stop); });
    struct sigaction action{};
    action.sa_handler = on_signal;
    action.sa_flags = SA_RESTART;
    for (std::size_t i = 0; i < signals.size(); ++i) {
        sigaction(signals[i], nullptr, &earlier_[i]);
        // What nohup has ignored stays ignored.
        if (earlier_[i].sa_handler != SIG_IGN) sigaction(signals[i], &action, nullptr);
    }
}

RenderMonitor::~RenderMonitor() {
    for (std::size_t i = 0; i < signals.size(); ++i) sigaction(signals[i], &earlier_[i], nullptr);
    erase_bar();
}

const char* RenderMonitor::interruption() {
    switch (caught) {
        case 0: return nullptr;
        case SIGINT: return "Ctrl-C";
        case SIGTERM: return "SIGTERM";
        default: return "SIGHUP";
    }
}

void RenderMonitor::erase_bar() {
    const std::lock_guard lock(mutex_);
    draws_ = false;
    if (std::exchange(drawn_, false)) dprintf(STDERR_FILENO, "\r\033[K");
}

void RenderMonitor::draw_bar() {
    const std::lock_guard lock(mutex_);
    if (!draws_) return;
    const Progress now = duties_.progress();
    dprintf(STDERR_FILENO, "\r%s\033[K", progress_line(now, meter_.per_second(now), terminal_columns() - 1).c_str());
    drawn_ = true;
}

void RenderMonitor::watch(const std::stop_token& stop) {
    std::mutex unshared;
    std::unique_lock lock(unshared);
    std::condition_variable_any alarm;
    int ticks_since_signal = 0;
    while (!alarm.wait_for(lock, stop, tick, [&] { return stop.stop_requested(); })) {
        if (duties_.on_tick) duties_.on_tick();
        if (caught == 0) {
            draw_bar();
            continue;
        }
        for (record::Pipeline* pipeline : pipelines_) pipeline->close(record::Ending::early);
        erase_bar();
        const bool done = std::ranges::all_of(pipelines_, [](const auto* pipeline) { return pipeline->status().done; });
        if (++ticks_since_signal == ticks_of_grace) {
            next_is_final = true;
            if (!done) dprintf(STDERR_FILENO, "Saving the finished frames; interrupt again to quit at once.\n");
        }
        if (done) duties_.after_interruption();
    }
}

}  // namespace easel::app
