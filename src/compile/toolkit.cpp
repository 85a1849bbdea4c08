#include "compile/toolkit.h"

#include <cstdlib>

#include "core/process.h"

namespace easel::compile {

Toolkit find_toolkit() {
    std::vector<std::string> candidates;
    for (const char* variable : {"CUDA_HOME", "CUDA_PATH"}) {
        if (const char* root = std::getenv(variable)) candidates.push_back(fs::path(root) / "bin/nvcc");
    }
    candidates.insert(candidates.end(), {"nvcc", "/usr/local/cuda/bin/nvcc", EASEL_BUILD_NVCC});
    for (const std::string& candidate : candidates) {
        if (const std::string found = find_program(candidate); !found.empty()) {
            const fs::path nvcc = fs::canonical(found);
            return {nvcc, nvcc.parent_path().parent_path()};
        }
    }
    return {.root = fs::is_directory("/usr/local/cuda") ? "/usr/local/cuda" : ""};
}

}  // namespace easel::compile
