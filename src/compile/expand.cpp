#include "compile/expand.h"

#include "compile/compiler.h"
#include "core/process.h"

namespace easel::compile {

std::optional<std::string> expand_for_nvrtc(const std::string& source, const std::vector<Nvrtc::Header>& headers,
                                            const std::vector<std::string>& options, Nvrtc::Version version) {
    const std::string gcc = find_program(gcc_name());
    if (gcc.empty()) return std::nullopt;
    const TemporaryFolder folder;
    write_file(folder / "unit.cu", source);
    fs::create_directory(folder / "headers");
    for (const Nvrtc::Header& header : headers) {
        // The others are users' files without their byte order marks, which GCC reads as they are.
        if (!fs::path(header.name).has_parent_path()) write_file(folder / "headers" / header.name, header.text);
    }
    std::vector<std::string> arguments{fs::absolute(gcc),
                                       "-E",
                                       "-xc++",
                                       "-std=c++20",
                                       "-w",
                                       "-undef",
                                       "-nostdinc",
                                       "-Iheaders",
                                       "-D__LP64__",
                                       "-D__NVCC__",
                                       "-D__CUDACC__",
                                       "-D__CUDACC_RTC__",
                                       fmt::format("-D__CUDACC_VER_MAJOR__={}", version.major),
                                       fmt::format("-D__CUDACC_VER_MINOR__={}", version.minor)};
    for (const std::string& option : options) {
        if (option.starts_with("-I") || option.starts_with("-D")) arguments.push_back(option);
        if (option.starts_with("-arch="))
            arguments.push_back(fmt::format("-D__CUDA_ARCH__={}0", option.substr(option.find('_') + 1)));
        if (option == "-G") arguments.emplace_back("-D__CUDACC_DEBUG__");
    }
    arguments.insert(arguments.end(), {"unit.cu", "-o", "unit.ii"});
    if (run({arguments, {"CPATH=", "CPLUS_INCLUDE_PATH="}, folder.path()}).exit_code != 0) return std::nullopt;
    return read_file(folder / "unit.ii");
}

}  // namespace easel::compile
