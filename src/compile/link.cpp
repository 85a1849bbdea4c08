#include "compile/link.h"

#include <cstdlib>

#include "core/text.h"

namespace easel::compile {

std::vector<std::string> linker_environment(const std::vector<fs::path>& folders) {
    std::vector<std::string> paths(folders.begin(), folders.end());
    if (const char* users = std::getenv("LIBRARY_PATH")) paths.emplace_back(users);
    if (paths.empty()) return {"LC_ALL=C"};
    return {"LC_ALL=C", "LIBRARY_PATH=" + join(paths, ":"), "LD_RUN_PATH=" + join(paths, ":")};
}

std::vector<std::string> object_options(Dialect dialect) {
    // A function that is split in two, or merged with its twin, would lose its address or its arguments' names.
    std::vector<std::string> options{"-fPIC",
                                     "-fvisibility=hidden",
                                     "-ffunction-sections",
                                     "-fdata-sections",
                                     "-fno-reorder-blocks-and-partition",
                                     "-fno-ipa-icf",
                                     "-fno-strict-aliasing"};
    if (dialect != Dialect::runtime) options.insert(options.end(), {"-g", "-fno-var-tracking"});
    if (dialect != Dialect::c) options.insert(options.end(), {"-fno-gnu-unique", "-fpermissive"});
    return options;
}

std::string unit_file_name(Dialect dialect) {
    if (dialect == Dialect::cuda) return "unit.cu";
    return dialect == Dialect::c ? "unit.c" : "unit.cpp";
}

}  // namespace easel::compile
