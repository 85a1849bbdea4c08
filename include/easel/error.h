#pragma once

#include <stdexcept>

namespace easel {

/// What every failure throws. The message names the subject, what was found and what would work.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

}  // namespace easel
