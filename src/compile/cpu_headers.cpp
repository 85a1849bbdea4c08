#include "compile/cpu_headers.h"

#include <array>

#include "compile/diagnostics.h"
#include "compile/tokens.h"
#include "core/files.h"
#include "core/option_names.h"
#include "core/text.h"

namespace easel::compile {
namespace {

/// The toolkit headers whose contents the CPU runtime already has.
constexpr std::array<std::string_view, 19> covered_headers{"cuda.h",
                                                           "cuda_runtime.h",
                                                           "cuda_runtime_api.h",
                                                           "device_launch_parameters.h",
                                                           "device_functions.h",
                                                           "vector_types.h",
                                                           "vector_functions.h",
                                                           "builtin_types.h",
                                                           "driver_types.h",
                                                           "texture_types.h",
                                                           "surface_types.h",
                                                           "surface_functions.h",
                                                           "texture_fetch_functions.h",
                                                           "math_functions.h",
                                                           "device_atomic_functions.h",
                                                           "channel_descriptor.h",
                                                           "driver_functions.h",
                                                           "host_defines.h",
                                                           "cuda_profiler_api.h"};

/// The preprocessor marks the start of a header with `# 1 "FILE" 1`, and the return with `# NEXT_LINE "FILE" 2`.
std::string place_of_include(std::span<const std::string_view> from_start) {
    int depth = 0;
    for (const std::string_view line : from_start) {
        if (!line.starts_with("# ")) continue;
        const std::size_t open = line.find('"');
        const std::size_t close = line.rfind('"');
        if (open == close) continue;
        depth += static_cast<int>(line.substr(close).starts_with("\" 1")) -
                 static_cast<int>(line.substr(close).starts_with("\" 2"));
        if (depth == 0) {
            return fmt::format("{}:{}", shown_path(line.substr(open + 1, close - open - 1)),
                               parse_number(trim(line.substr(2, open - 2))).value_or(1) - 1);
        }
    }
    return "the plugin";
}

/// Thrust is for host code, and a file that is compiled only for its kernels is quicker without it.
bool is_library_header(std::string_view name, const Sources& sources) {
    return !contains(name, "..") &&
           (name == "curand_kernel.h" || name == "curand.h" || (sources.is_part && name.starts_with("thrust/")));
}

}  // namespace

bool write_cpu_headers(const fs::path& folder, const Sources& sources, const fs::path& runtime) {
    const auto include = [&](const char* header) {
        return fmt::format("#include \"{}\"\n", (runtime / header).string());
    };
    fs::create_directory(folder);
    for (const std::string_view header : covered_headers)
        write_file(folder / header, sources.is_part ? include("host/runtime_api.h") : "");
    bool has_libraries = false;
    for (const SourceFile& file : sources.files) {
        if (!contains(file.text, "thrust/") && !contains(file.text, "curand")) continue;
        const Tokens tokens = tokenize(without_bom(file.text));
        for (const TokenSpan line : logical_lines(tokens)) {
            const std::string quoted = directive_of(line) == "include" ? header_name(line.subspan(2)) : "";
            const std::string name = quoted.empty() ? "" : quoted.substr(1, quoted.size() - 2);
            if (!is_library_header(name, sources)) continue;
            has_libraries = true;
            // Code relies on Thrust's CUDA back end for <iostream>.
            fs::create_directories((folder / name).parent_path());
            write_file(folder / name, (name.starts_with("thrust/") ? "#include <iostream>\n" : "") +
                                          include("library_begin.h") + fmt::format("#include_next <{}>\n", name) +
                                          include("library_end.h"));
        }
    }
    return has_libraries;
}

void refuse_toolkit_headers(std::string_view preprocessed) {
    const std::vector<std::string_view> lines = split(preprocessed, '\n');
    int open_libraries = 0;
    for (auto at = lines.begin(); at != lines.end(); ++at) {
        const std::string_view line = *at;
        if (line.starts_with("# 1 ") && line.ends_with("library_begin.h\" 1")) ++open_libraries;
        if (line.starts_with("# 1 ") && line.ends_with("library_end.h\" 1")) --open_libraries;
        if (open_libraries > 0) continue;
        if (!line.starts_with("# 1 \"/")) continue;
        const fs::path header = line.substr(5, line.rfind('"') - 5);
        const fs::path folder = header.parent_path();
        const auto is_toolkits = [](const fs::path& includes) { return fs::exists(includes / "cuda_runtime_api.h"); };
        const bool named_as_cuda = header.filename().string().starts_with("cu") || header.filename() == "mma.h";
        // Before CUDA 13, CUB and Thrust are not under cccl/.
        const bool is_library = folder.filename() == "cub" || folder.filename() == "thrust";
        if (contains(folder.string(), "/cccl/") || (named_as_cuda && is_toolkits(folder)) ||
            (is_library && is_toolkits(folder.parent_path()))) {
            fail(
                "{}: error: {} is one of the CUDA Toolkit's headers, which the CPU back end cannot run; use {} on an "
                "NVIDIA GPU",
                place_of_include({at, lines.end()}),
                (is_library ? folder.filename() / header.filename() : header.filename()).string(),
                option_text(Option::backend, "cuda"));
        }
    }
}

std::string cpu_limitation(const std::string& log) {
    for (const std::string& line : error_lines(log)) {
        if (contains(line, "CUDA compiler and CUDA toolkit headers are incompatible"))
            return "it cannot run CUB or libcu++";
        for (const char* header : {"curand_kernel.h", "thrust/"}) {
            if (contains(line, "No such file") && contains(line, fmt::format("error: {}", header)))
                return "it takes cuRAND, and Thrust for a plugin with a call, from a CUDA Toolkit, which CUDA_HOME may "
                       "name";
        }
        for (const char* header :
             {"curand", "cub/", "cuda/", "mma.h", "cublas", "cufft", "cuda_", "cooperative_groups/"}) {
            if (contains(line, "No such file") && contains(line, fmt::format("error: {}", header)))
                return "of the toolkit's libraries, it has only Thrust and the device functions of cuRAND";
        }
        if (contains(line, "in 'asm'") || contains(line, "'asm':") || contains(line, "'asm' operand"))
            return "it cannot run inline PTX";
        if (contains(line, "was not declared") && (contains(line, "error: '__") || contains(line, "error: 'tex") ||
                                                   contains(line, "error: 'surf") || contains(line, "error: 'cuda"))) {
            return "if that name is CUDA's, it lacks it";
        }
    }
    return contains(log, "Assembler messages") ? "it cannot run inline PTX" : "";
}

}  // namespace easel::compile
