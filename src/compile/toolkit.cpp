#include "compile/toolkit.h"

#include <sys/utsname.h>

#include <cstdlib>

#include "core/fail.h"
#include "core/process.h"
#include "core/text.h"

namespace easel::compile {
namespace {

constexpr int oldest_major = 12;
constexpr std::string_view nvrtc_prefix = "libnvrtc.so.";

struct Installation {
    fs::path root;
    std::string variable;  ///< That names it, if one does.
};

struct Library {
    fs::path file;
    int major = 0;
};

std::vector<fs::path> header_folders(const fs::path& root) {
    std::error_code ignored;
    fs::path headers = root / "include";
    for (const char* target : {"targets/x86_64-linux/include", "targets/sbsa-linux/include"}) {
        if (!fs::exists(headers / "cuda_fp16.h", ignored) && fs::exists(root / target, ignored))
            headers = root / target;
    }
    return {headers, headers / "cccl"};
}

/// The newest one up to `newest_major`; failing that, any.
Library nvrtc_under(const fs::path& root, int newest_major) {
    Library best;
    const auto rank = [&](int major) { return std::pair(major > 0 && major <= newest_major, major); };
    for (const fs::path& folder : library_folders(root)) {
        std::error_code ignored;
        for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
            const std::string name = entry.path().filename();
            if (!name.starts_with(nvrtc_prefix) || !entry.exists(ignored)) continue;
            const auto major =
                static_cast<int>(parse_number(split(name.substr(nvrtc_prefix.size()), '.')[0]).value_or(0));
            if (rank(major) > rank(best.major)) best = {entry.path(), major};
        }
    }
    return best;
}

std::vector<Installation> installations() {
    std::vector<Installation> all;
    const auto add_around = [&](const fs::path& nvcc) {
        std::error_code ignored;
        // ccache stands in for compilers through links to itself.
        if (const fs::path real = fs::canonical(nvcc, ignored); real.filename() == "nvcc")
            all.push_back({real.parent_path().parent_path()});
    };
    for (const char* variable : {"CUDA_HOME", "CUDA_PATH"}) {
        const char* root = std::getenv(variable);
        if (root == nullptr || *root == '\0') continue;
        all.push_back({fs::absolute(root), variable});
        add_around(fs::path(root) / "bin/nvcc");
    }
    const char* path = std::getenv("PATH");
    for (const std::string_view folder : split(path != nullptr ? path : "", ':')) {
        if (!folder.empty()) add_around(fs::path(folder) / "nvcc");
    }
    all.push_back({"/usr/local/cuda"});
    add_around(EASEL_BUILD_NVCC);
    const char* fallback = std::getenv("EASEL_FALLBACK_TOOLKIT");
    if (fallback != nullptr && *fallback != '\0') all.push_back({fs::absolute(fallback)});
    return all;
}

}  // namespace

std::vector<fs::path> library_folders(const fs::path& root) {
    utsname system{};
    uname(&system);
    return {root / "lib64", root / fmt::format("lib/{}-linux-gnu", std::string_view(system.machine)), root / "lib"};
}

Toolkit find_toolkit(int newest_major) {
    Toolkit toolkit;
    for (const auto& [root, variable] : installations()) {
        const Library nvrtc = nvrtc_under(root, newest_major);
        const bool fits = nvrtc.major >= oldest_major && nvrtc.major <= newest_major;
        if (toolkit.nvrtc.empty() && fits) {
            toolkit.nvrtc = nvrtc.file;
            toolkit.include_folders = header_folders(root);
        }
        if (toolkit.nvrtc.empty() && toolkit.passed_over.empty() && !variable.empty()) {
            toolkit.passed_over = fmt::format("{} is {}, which has ", variable, root.string()) +
                                  (nvrtc.major == 0 ? "no libnvrtc.so.12 or later in lib64 or lib"
                                                    : fmt::format("CUDA {}, too {}", nvrtc.major,
                                                                  nvrtc.major < oldest_major ? "old" : "new"));
        }
        if (toolkit.nvcc.empty() && (fits || nvrtc.major == 0) && !find_program(root / "bin/nvcc").empty()) {
            toolkit.nvcc = fs::canonical(root / "bin/nvcc");
            toolkit.nvcc_is_from_another = fits && !fs::equivalent(nvrtc.file, toolkit.nvrtc);
        }
        if (!toolkit.nvrtc.empty() && !toolkit.nvcc.empty()) break;
    }
    if (toolkit.nvrtc.empty()) {
        toolkit.nvrtc = fmt::format("{}{}", nvrtc_prefix, EASEL_BUILD_CUDA_MAJOR);
        toolkit.include_folders =
            header_folders(toolkit.nvcc.empty() ? "/usr/local/cuda" : toolkit.nvcc.parent_path().parent_path());
    }
    std::error_code ignored;
    if (fs::equivalent(toolkit.nvcc, EASEL_BUILD_NVCC, ignored) && std::getenv("NVCC_CCBIN") == nullptr)
        toolkit.host_compiler = find_program(EASEL_BUILD_HOST_COMPILER);
    return toolkit;
}

}  // namespace easel::compile
