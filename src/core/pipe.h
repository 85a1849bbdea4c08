#pragma once

#include <unistd.h>

#include <span>
#include <utility>

namespace easel {

/// The one owner of a file descriptor.
class Descriptor {
public:
    Descriptor() = default;
    explicit Descriptor(int number) : number_(number) {}
    Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~Descriptor() {
        if (number_ >= 0) close(number_);
    }

    [[nodiscard]] int get() const { return number_; }

private:
    int number_ = -1;
};

struct Pipe {
    Descriptor reading;
    Descriptor writing;
};

/// A widened pipe that no child inherits by accident. Throws Error.
[[nodiscard]] Pipe make_pipe();
/// If `descriptor` is a pipe, lets it hold enough that pictures cross it with few wake-ups.
void widen_pipe(int descriptor);

/// Blocks. Returns 0, or the `errno` that stopped it.
[[nodiscard]] int write_all(int descriptor, std::span<const std::byte> bytes);
/// On this thread, and in the programs that it starts, a closed pipe or the limit on a file's size then fails the
/// write, rather than end the process.
void survive_failed_writes();

/// Leaves the signals that are sent to the process to its other threads. Threads that this one starts do so too.
void leave_signals_to_other_threads();

}  // namespace easel
