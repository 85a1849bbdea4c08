#include <unistd.h>

#include <cstring>

#include "commands.h"
#include "core/files.h"
#include "profile.h"

namespace easel::app {
namespace {

/// The suite counts allocations by replacing `new`, and has baselines built in, so it is a program of its own.
[[noreturn]] void become_suite(std::vector<std::string> words) {
    const fs::path program = fs::read_symlink("/proc/self/exe").replace_filename("easel-bench");
    words.insert(words.begin(), program);
    std::vector<char*> arguments;
    arguments.reserve(words.size() + 1);
    for (std::string& word : words) arguments.push_back(word.data());
    arguments.push_back(nullptr);
    execv(program.c_str(), arguments.data());
    fail("cannot run {}, which has the suite and is installed beside easel: {}", program.string(),
         std::strerror(errno));
}

}  // namespace

int run_bench(const CommandLine& command) {
    if (command.bench.suite) become_suite(command.words);
    if (!command.plugin_given) fail<UsageError>("bench needs a PLUGIN to time, or --suite; see `easel bench --help`");
    const Profile measured = profile(command.options, exit_on_fault(command.options));
    fmt::print("{}", command.bench.json ? as_json(measured) : as_text(measured));
    return 0;
}

}  // namespace easel::app
