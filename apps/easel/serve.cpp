#include "commands.h"

namespace easel::app {

int serve(const CommandLine& /*command*/) { return 1; }

}  // namespace easel::app
