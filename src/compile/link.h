#pragma once

// What the CUDA and CPU compilers share in making a library of host code.

#include "compile/attempts.h"

namespace easel::compile {

/// One run of a linker in `folder`, which has the inputs and the file `options` for GCC. It makes `library.so`.
struct Link {
    fs::path folder;
    std::vector<std::string> inputs;
    std::vector<fs::path> library_folders;
    bool is_relocatable = false;
    IsAbandoned is_abandoned;
};

/// With it, a linker finds libraries in the folders, and so does the loader later.
[[nodiscard]] std::vector<std::string> linker_environment(const std::vector<fs::path>& folders);
/// GCC's options for an object whose unused functions can be dropped, and whose used ones can be described.
[[nodiscard]] std::vector<std::string> object_options(Dialect dialect);

/// With these, a function that lacks its `return` still returns, as it does on a GPU or without optimization. GCC would
/// otherwise run on into whatever code comes next.
[[nodiscard]] std::vector<std::string> forgiving_options();
[[nodiscard]] std::string unit_file_name(Dialect dialect);

}  // namespace easel::compile
