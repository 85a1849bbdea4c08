#include "bench/report.h"
#include "bench/suite.h"
#include "commands.h"

namespace easel::app {

int run_bench(const CommandLine& command) {
    if (command.bench.suite) return bench::run_suite(command.options, command.bench) ? 0 : 1;
    if (!command.plugin_given) fail<UsageError>("bench needs a PLUGIN to time, or --suite; see `easel bench --help`");
    const bench::Profile profile = bench::profile(command.options, exit_on_fault(command.options));
    fmt::print("{}", command.bench.json ? bench::as_json(profile) : bench::as_text(profile));
    return 0;
}

}  // namespace easel::app
