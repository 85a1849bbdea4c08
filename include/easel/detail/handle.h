#pragma once

#include <utility>

namespace easel::detail {

/// The one owner of a C handle, which it passes to `Destroy` unless it is null.
template <class T, auto Destroy>
class Handle {
public:
    Handle() = default;
    explicit Handle(T value) : value_(value) {}
    Handle(Handle&& other) noexcept : value_(std::exchange(other.value_, T{})) {}
    Handle& operator=(Handle&& other) noexcept {
        if (this != &other) {
            reset();
            value_ = std::exchange(other.value_, T{});
        }
        return *this;
    }
    Handle(const Handle&) = delete;
    Handle& operator=(const Handle&) = delete;
    ~Handle() { reset(); }

    [[nodiscard]] T get() const { return value_; }
    explicit operator bool() const { return value_ != T{}; }

    /// Where a create call writes the new handle. Releases the old one.
    [[nodiscard]] T* out() {
        reset();
        return &value_;
    }

    void reset() noexcept {
        if (value_ != T{}) Destroy(std::exchange(value_, T{}));
    }

private:
    T value_{};
};

}  // namespace easel::detail
