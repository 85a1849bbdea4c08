// How the library's objects live in a Python process: beside its lock, its threads and its forks.
#pragma once

#include <nanobind/nanobind.h>

#include <memory>
#include <mutex>
#include <tuple>
#include <utility>

namespace easel::python {

namespace nb = nanobind;

/// Keeps a Python object for the library, whose threads may let go of it but must never wait for the GIL. It is
/// released when the next GilRelease ends.
[[nodiscard]] std::shared_ptr<const void> share(nb::object object);

/// Gives the GIL up for a scope.
class GilRelease {
public:
    GilRelease() = default;
    GilRelease(const GilRelease&) = delete;
    GilRelease& operator=(const GilRelease&) = delete;
    ~GilRelease();

private:
    PyThreadState* state_ = PyEval_SaveThread();
};

/// Notes that this process has the library's threads and state, which a child of `fork` cannot use.
void note_use();
[[nodiscard]] bool is_forked_from_user();
/// Throws Error in such a child.
void require_own_process();

/// Runs `action`, which may wait, and must touch no Python object.
template <class Action>
auto without_gil(Action action) {
    require_own_process();
    const GilRelease released;
    return action();
}

/// Owns an object whose destructor may wait for threads. A child of `fork` has none of them, and leaves it alone.
template <class T>
class Owned {
public:
    template <class Make>
    explicit Owned(Make make) {
        note_use();
        object_ = without_gil([&] { return std::make_unique<T>(make()); });
    }
    Owned(const Owned&) = delete;
    Owned& operator=(const Owned&) = delete;
    ~Owned() {
        if (is_forked_from_user()) {
            std::ignore = object_.release();
        } else {
            without_gil([&] { object_.reset(); });
        }
    }

    /// Calls `action` with it, without the GIL, and for one thread at a time.
    template <class Action>
    auto use(Action action) {
        return without_gil([&] {
            const std::lock_guard lock(mutex_);
            return action(*object_);
        });
    }

    /// The same with a second one, from within `use`.
    template <class Action>
    auto use_too(Action action) {
        const std::lock_guard lock(mutex_);
        return action(*object_);
    }

private:
    std::mutex mutex_;
    std::unique_ptr<T> object_;
};

/// A member function, as a method of the object's owner.
template <class T, class Result, class... Arguments>
auto method(Result (T::*member)(Arguments...)) {
    return [member](Owned<T>& self, Arguments... arguments) {
        return self.use([&](T& object) { return (object.*member)(arguments...); });
    };
}

template <class T, class Result, class... Arguments>
auto method(Result (T::*member)(Arguments...) const) {
    return [member](Owned<T>& self, Arguments... arguments) {
        return self.use([&](T& object) { return (object.*member)(arguments...); });
    };
}

}  // namespace easel::python
