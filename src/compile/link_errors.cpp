#include "compile/link_errors.h"

#include <algorithm>
#include <array>

#include "compile/dwarf_type.h"
#include "core/files.h"
#include "core/option_names.h"
#include "core/text.h"

namespace easel::compile {
namespace {

constexpr std::size_t most_messages = 8;

/// By how their functions' names start. The toolkit's come first.
constexpr std::size_t toolkit_libraries = 8;
constexpr std::array<std::pair<std::string_view, std::string_view>, 14> libraries{{{"cufft", "cufft"},
                                                                                   {"cublasLt", "cublasLt"},
                                                                                   {"cublas", "cublas"},
                                                                                   {"curand", "curand"},
                                                                                   {"cusolver", "cusolver"},
                                                                                   {"cusparse", "cusparse"},
                                                                                   {"nvrtc", "nvrtc"},
                                                                                   {"cuMem", "cuda"},
                                                                                   {"png_", "png"},
                                                                                   {"jpeg_", "jpeg"},
                                                                                   {"fftwf_", "fftw3f"},
                                                                                   {"fftw_", "fftw3"},
                                                                                   {"omp_", "gomp"},
                                                                                   {"cv::", "opencv_core"}}};

struct Mention {
    std::string symbol;  ///< As the source would write it, perhaps with its arguments.
    std::string place;   ///< `file:line`, or empty.
};

/// ld writes ``a.cu:3: undefined reference to `f(int)'``, and nvlink `Undefined reference to '_Z1fi' in 'a.o'`.
std::vector<Mention> mentions_of(std::string_view log, std::string_view phrase) {
    std::vector<Mention> found;
    bool is_clean_up = false;
    for (const std::string_view line : split(log, '\n')) {
        // The runtime would free what a missing function makes, with another that is missing.
        if (contains(line, "in function `")) is_clean_up = contains(line, "in function `easel_cu");
        const std::size_t at = lowercase(line).find(phrase);
        if (at == std::string::npos || is_clean_up) continue;
        const std::string_view quoted = line.substr(std::min(line.size(), at + phrase.size() + 2));
        std::string symbol = replace_all(quoted.substr(0, quoted.find('\'')), "__wrap_", "");
        if (symbol.starts_with("_Z")) symbol = source_name(symbol);
        std::string_view place = line.substr(0, at);
        if (const std::size_t linker = place.find("ld: "); linker != std::string_view::npos)
            place.remove_prefix(linker + 4);
        const std::vector<std::string_view> parts = split(place, ':');
        const bool has_line = parts.size() > 1 && parse_number(parts[1]) && !contains(parts[0], "/src/runtime/") &&
                              !contains(parts[0], "/unit.c");
        if (std::ranges::count(found, symbol, &Mention::symbol) == 0)
            found.push_back({symbol, has_line ? fmt::format("{}:{}", shown_path(parts[0]), parts[1]) : ""});
    }
    return found;
}

std::string without_arguments(std::string_view symbol) { return std::string(symbol.substr(0, symbol.find('('))); }

/// A template instance's name starts with its result's type.
const OutlinedFunction* definition_of(const std::string& name, const HostOutline& outline) {
    const std::string bare = name.substr(0, name.find('<'));
    const std::vector<const OutlinedFunction*> found = outline.named(bare.substr(bare.rfind(' ') + 1));
    return found.empty() ? nullptr : found[0];
}

/// A source file beside the plugin's that defines the function, or else mentions it.
std::optional<fs::path> file_with(const std::string& name, const plugin::Code& code) {
    std::vector<fs::path> files;
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(code.files[0].parent_path(), ignored)) {
        const fs::path& path = entry.path();
        const bool is_used = std::ranges::count(code.files, path) + std::ranges::count(code.linked_files, path) > 0;
        if (is_one_of(path.extension().string(), {".cu", ".cpp", ".cc", ".cxx", ".c"}) && !is_used)
            files.push_back(path);
    }
    std::ranges::sort(files);
    std::optional<fs::path> declares;
    for (const fs::path& path : files) {
        try {
            const HostOutline outline({.files = {{path, read_file(path)}}});
            if (!outline.named(name).empty()) return path;
            if (!declares && outline.declared().contains(name.substr(name.rfind(':') + 1))) declares = path;
        } catch (const Error&) {
            continue;
        }
    }
    return declares;
}

/// Why a definition that is among the plugin's files does not serve.
std::string mismatch_with(const OutlinedFunction& function) {
    const std::string place = function.where.text();
    if (function.is_template)
        return fmt::format("the template at {} must be in a header, or be instantiated there", place);
    if (function.file.extension() == ".c") return fmt::format("{} has it in C, so declare it extern \"C\"", place);
    return fmt::format("the one at {} has other argument types or linkage, or is static, inline or left out by an #if",
                       place);
}

std::string cure_for(const std::string& name, const HostOutline& outline, const plugin::Code& code, bool is_for_cpu) {
    if (is_gl_symbol(name))
        return "a plugin cannot use OpenGL or its window, so call the function beneath, which takes the device pointer";
    if (const auto* function = definition_of(name, outline)) return mismatch_with(*function);
    if (const std::optional<fs::path> file = file_with(name, code))
        return fmt::format("{} seems to have it: name that file on the command line, or under `link`",
                           shown_path(*file));
    const auto* library =
        std::ranges::find_if(libraries, [&](const auto& entry) { return name.starts_with(entry.first); });
    if (is_for_cpu && (library < libraries.begin() + toolkit_libraries || name.starts_with("cuda")))
        return fmt::format("the CPU back end lacks it; use {} on an NVIDIA GPU", option_text(Option::backend, "cuda"));
    if (library != libraries.end()) return "add " + option_text(Option::library, library->second);
    return fmt::format("name the file that has it on the command line or under `link`, or its library with {}",
                       option_text(Option::library, "NAME"));
}

}  // namespace

bool is_gl_symbol(std::string_view name) {
    const bool is_opengl = name.size() > 2 && name.starts_with("gl") && name[2] >= 'A' && name[2] <= 'Z';
    return is_opengl ||
           std::ranges::any_of(std::array{"glut", "glfw", "glew", "__glew", "glad", "cudaGraphics", "cudaGL", "SDL_"},
                               [&](const char* start) { return name.starts_with(start); });
}

std::vector<std::string> missing_symbols(std::string_view log) {
    std::vector<std::string> names;
    for (const Mention& mention : mentions_of(log, "undefined reference to"))
        names.push_back(without_arguments(mention.symbol));
    return names;
}

std::string explain_link(std::string_view log, const plugin::Code& code, const HostOutline& outline, bool is_for_cpu) {
    std::vector<std::string> messages;
    const auto add = [&](const std::string& place, const std::string& text) {
        if (messages.size() < most_messages)
            messages.push_back(fmt::format("{}: error: {}", place.empty() ? shown_path(code.files[0]) : place, text));
    };
    std::string last_cure;
    for (const auto& [symbol, place] : mentions_of(log, "undefined reference to")) {
        if (messages.size() == most_messages) break;
        const std::string cure = cure_for(without_arguments(symbol), outline, code, is_for_cpu);
        add(place,
            fmt::format("nothing defines {}{}", symbol, std::exchange(last_cure, cure) == cure ? "" : "; " + cure));
    }
    for (const auto& [symbol, place] : mentions_of(log, "multiple definition of")) {
        const OutlinedFunction* function = definition_of(without_arguments(symbol), outline);
        add(function != nullptr ? function->where.text() : place,
            fmt::format("two files define {}; leave out a file that another includes, or make it static or inline",
                        symbol));
    }
    for (const std::string& library : code.libraries) {
        if (contains(log, fmt::format("cannot find -l{}:", library)) ||
            contains(log, fmt::format("cannot find -l{}\n", library)))
            add("", fmt::format("there is no library named {0}; install it, or give the path of lib{0}.so", library));
    }
    if (contains(log, "recompile with -fPIC"))
        add("", "a library or object that is linked must have been compiled with -fPIC");
    return messages.empty()
               ? fmt::format("{}: error: the files could not be linked: {}", shown_path(code.files[0]), trim(log))
               : join(messages, "\n");
}

}  // namespace easel::compile
