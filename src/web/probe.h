#pragma once

#include <optional>
#include <string>

#include "engine/download.h"

namespace easel::web {

/// One element of the screen, as stored.
struct Reading {
    std::array<int, 2> at{};
    std::vector<std::string> numbers;
};

/// Reads the values under viewers' pointers. Positions are in fractions of the picture as shown.
class Probe {
public:
    /// Call it with every picture. One that may be the last for a while is kept whole; of others, nothing is.
    void follow(const Picture& picture, bool may_be_last);

    /// Fetches one element of a picture that is still on loan. Blocks.
    [[nodiscard]] Reading read(const Picture& picture, std::array<double, 2> position);
    /// From the picture that was kept, if the last one was.
    [[nodiscard]] std::optional<Reading> read_kept(std::array<double, 2> position);

private:
    engine::Download element_;
    engine::Download whole_;
    bool has_whole_ = false;
    bool flip_ = false;
};

}  // namespace easel::web
