#include "compile/link.h"

#include <algorithm>
#include <cstdlib>

#include "core/text.h"

namespace easel::compile {

std::vector<std::string> linker_environment(const std::vector<fs::path>& folders) {
    std::vector<std::string> paths(folders.begin(), folders.end());
    const char* users = std::getenv("LIBRARY_PATH");
    for (const std::string_view folder : split(users != nullptr ? users : "", ':')) {
        if (!folder.empty()) paths.push_back(fs::absolute(folder));
    }
    if (paths.empty()) return {"LC_ALL=C"};
    const std::string to_link = join(paths, ":");
    // The toolkit's stubs can be linked, but not run.
    std::erase_if(paths, [](const std::string& path) { return contains(path, "/stubs"); });
    return {"LC_ALL=C", "LIBRARY_PATH=" + to_link, "LD_RUN_PATH=" + join(paths, ":")};
}

std::vector<std::string> forgiving_options() {
    return {"-fsanitize=unreachable", "-fsanitize-undefined-trap-on-error"};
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
    if (dialect != Dialect::runtime) std::ranges::copy(forgiving_options(), std::back_inserter(options));
    return options;
}

std::string unit_file_name(Dialect dialect) {
    if (dialect == Dialect::cuda) return "unit.cu";
    return dialect == Dialect::c ? "unit.c" : "unit.cpp";
}

}  // namespace easel::compile
