#include "commands.h"

namespace easel::app {

int run_bench(const CommandLine& /*command*/) { return 1; }

}  // namespace easel::app
