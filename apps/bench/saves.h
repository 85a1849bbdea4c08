#pragma once

#include "groups.h"

namespace easel::bench {

/// One for each plugin of the gallery, then the slowest of them, a kernel with cuRAND, and the CPU back end.
[[nodiscard]] std::vector<Row> save_rows();
void measure_saves(Group& group);

}  // namespace easel::bench
