#pragma once

#include <fmt/format.h>

#include <utility>

#include "easel/error.h"

namespace easel {

/// A mistake in the options that a program was given, as opposed to a failure.
class UsageError : public Error {
public:
    using Error::Error;
};

/// Throws `Kind` with a formatted message.
template <class Kind = Error, class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
    throw Kind(fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace easel
