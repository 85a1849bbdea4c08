#include "core/parallel.h"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <climits>
#include <cstdlib>
#include <thread>
#include <vector>

#include "core/crash.h"
#include "core/process.h"
#include "core/stopwatch.h"
#include "core/text.h"

namespace easel {
namespace {

/// The least work that pays for waking a thread.
constexpr double share_ms = 0.05;
/// How long a thread looks for news before it sleeps. Any longer, and it would hold a core that others need.
constexpr double spin_ms = 0.02;

using Word = std::atomic<unsigned>;

void wait_while(const Word& word, unsigned value) {
    for (const Stopwatch clock; word == value;) {
        if (clock.elapsed_ms() > spin_ms) syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, value, nullptr);
    }
}

void wake(const Word& word, int threads) { syscall(SYS_futex, &word, FUTEX_WAKE_PRIVATE, threads); }

struct Loop {
    const LoopBody& body;
    std::size_t count;
    std::size_t piece;
    std::atomic<std::size_t> next = 0;

    /// Returns how many items it did; 0 when none is left.
    std::size_t run_piece() noexcept {
        const std::size_t first = next.fetch_add(piece);
        if (first >= count) return 0;
        const std::size_t end = std::min(count, first + piece);
        body(first, end);
        return end - first;
    }
};

/// One thread's helpers. A loop waits only for those that joined it, so one that gets no core holds nothing up.
class Team {
public:
    Team() = default;
    Team(const Team&) = delete;
    Team& operator=(const Team&) = delete;
    ~Team() {
        leaving_ = true;
        ++round_;
        wake(round_, INT_MAX);
    }

    void open(Loop& loop, int helpers) {
        while (std::ssize(helpers_) < helpers && hire()) continue;
        loop_ = &loop;
        joined_ = 0;
        ++round_;
        wake(round_, helpers);
    }

    void close() {
        for (unsigned now = joined_ |= closed; now != closed; now = joined_) wait_while(joined_, now);
    }

private:
    static constexpr unsigned closed = 1U << 31U;

    /// False where the system allows no more threads.
    bool hire() {
        const unsigned before = ready_;
        try {
            helpers_.emplace_back(&Team::help, this);
        } catch (const std::system_error&) {
            return false;
        }
        // It allocates as it starts, which a later frame must not see.
        wait_while(ready_, before);
        return true;
    }

    void help() {
        prepare_thread_for_crash();
        unsigned seen = round_;
        ++ready_;
        wake(ready_, 1);
        while (!leaving_) {
            wait_while(round_, seen);
            seen = round_;
            if (!join()) continue;
            while (loop_->run_piece() > 0) continue;
            if (--joined_ == closed) wake(joined_, 1);
        }
    }

    bool join() {
        for (unsigned now = joined_; (now & closed) == 0;) {
            if (joined_.compare_exchange_weak(now, now + 1)) return true;
        }
        return false;
    }

    Loop* loop_ = nullptr;
    Word round_ = 0;
    Word joined_ = closed;  ///< How many helpers are in the loop, and whether more may come.
    Word ready_ = 0;
    std::atomic<bool> leaving_ = false;
    std::vector<std::jthread> helpers_;
};

}  // namespace

int loop_threads() {
    static const int threads = [] {
        const char* text = std::getenv("OMP_NUM_THREADS");
        const double asked = parse_number(trim(split(text != nullptr ? text : "", ',').at(0))).value_or(0);
        return asked >= 1 ? static_cast<int>(std::min(asked, 4096.0)) : usable_cores();
    }();
    return threads;
}

double parallel_for(std::size_t count, double expected_ms, const LoopBody& body) {
    thread_local Team team;
    const auto threads = static_cast<std::size_t>(loop_threads());
    // Enough pieces to even out items of unequal cost, and few enough that handing them out is free.
    const std::size_t pieces = expected_ms < 2 * share_ms ? 8 : 16 * threads;
    Loop loop{body, count, std::max<std::size_t>(1, count / pieces)};
    bool helped = false;
    std::size_t done = 0;
    double busy_ms = 0;
    while (done < count) {
        const double useful = std::min(expected_ms / share_ms, static_cast<double>(std::min(threads, count - done)));
        if (!helped && useful >= 2) {
            team.open(loop, static_cast<int>(useful) - 1);
            helped = true;
        }
        const Stopwatch clock;
        const std::size_t items = loop.run_piece();
        if (items == 0) break;
        done += items;
        busy_ms += clock.elapsed_ms();
        expected_ms = busy_ms * static_cast<double>(count) / static_cast<double>(done);
    }
    if (helped) team.close();
    return expected_ms;
}

}  // namespace easel
