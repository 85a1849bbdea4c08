#pragma once

#include <cstdint>
#include <stdexcept>

namespace easel {

/// What every failure throws. The message names the subject, what was found and what would work.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

enum class Api : std::uint8_t { cpp, python };

/// Has this process's messages name options as users of that API write them. A binding calls it once, before anything
/// else.
void set_api_for_messages(Api api);

}  // namespace easel
