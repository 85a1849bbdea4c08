#include "compile/device_code.h"

#include <algorithm>
#include <array>
#include <map>
#include <ranges>
#include <set>

#include "compile/assets.h"
#include "compile/conditions.h"
#include "compile/declarations.h"
#include "compile/host_outline.h"
#include "core/files.h"
#include "core/text.h"

namespace easel::compile {
namespace {

/// Headers that only host code needs, by how their lower-case name starts, from any folder on.
struct HostLibrary {
    std::string_view starts;
    std::string_view stub;
    /// Whether to leave out a project's own copy too. Other names could be those of the project's own headers.
    bool even_if_found = false;
};

constexpr std::array<HostLibrary, 5> host_libraries{{
    {"gl/gl.h gl/glext.h gl/glx.h gl/glu.h glew.h glad.h glut.h freeglut.h glfw3 helper_gl.h", "opengl.h", true},
    {"sdl.h", "common.h", true},
    {"gl/ glut/ opengl/ glfw/ glad/ cuda_gl_interop.h rendercheck_gl.h", "opengl.h"},
    {"opencv/ opencv2/ cv.h highgui.h", "opencv.h"},
    {"windows.h conio.h tchar.h d3d9.h d3d11.h pch.h stdafx.h khr/ x11/ sdl2/ sdl3/ sdl_image.h sfml/ imgui.h "
     "imgui_impl_ png.h jpeglib.h lodepng.h stb_image freeimage.h cimg.h omp.h mpi.h npp.h nppi.h cufft.h cublas.h "
     "cublas_v2.h cuda_profiler_api.h helper_cuda.h helper_cuda_gl.h helper_functions.h helper_timer.h "
     "helper_image.h helper_string.h cutil.h cutil_inline.h cutil_gl_inline.h",
     "common.h"},
}};

/// Device code may need it too, so it is left out only if no declaration that stays mentions it.
constexpr HostLibrary thrust{"thrust/", "common.h"};

constexpr HostLibrary unknown_library{"", "common.h"};

const HostLibrary* host_library(const std::string& header, const Sources& sources) {
    const std::string path = "/" + replace_all(lowercase(header), "\\", "/");
    const bool is_found = std::ranges::any_of(
        sources.files, [&](const SourceFile& file) { return std::ranges::count(file.spellings, header) > 0; });
    if (header.starts_with(thrust.starts)) return &thrust;
    for (const HostLibrary& library : host_libraries) {
        if (is_found && !library.even_if_found) continue;
        for (const std::string_view start : split(library.starts, ' ')) {
            if (contains(path, "/" + std::string(start))) return &library;
        }
    }
    return nullptr;
}

class Extractor {
public:
    explicit Extractor(const Sources& sources, std::vector<std::string> unusable = {}, Kept kept = Kept::kernels)
        : sources_(sources), unusable_(std::move(unusable)), kept_(kept) {
        for (const std::string& define : sources.code.defines) add_macro(tokenize(define));
        for (const fs::path& file : sources.code.files) add(file);
    }

    [[nodiscard]] bool is_host_program() const { return has_host_code_ || !headers_.empty(); }

    DeviceCode extract(std::string_view ending) {
        auto copy = std::make_unique<TemporaryFolder>();
        const auto copy_of = [&](const fs::path& path) {
            return copy->path() / fs::absolute(path).lexically_normal().relative_path();
        };
        const fs::path stubs = unpack_assets() / "src/runtime/stubs";
        const Words used = blank_unused(ending);
        if (used.contains("thrust")) keep_includes_of(thrust);
        for (const auto& [path, file] : files_) {
            fs::create_directories(copy_of(path).parent_path());
            write_file(copy_of(path), text_of(path, file, stubs));
        }
        plugin::Code code = sources_.code;
        for (fs::path& file : code.files) file = copy_of(file);
        for (fs::path& folder : code.include_folders) fs::create_directories(folder = copy_of(folder));
        Sources copied = gather_sources(code);
        copied.is_part = sources_.is_part;
        copied.on_dependency = [tell = sources_.on_dependency, root = copy->path().string()](const fs::path& file) {
            if (!file.string().starts_with(root)) tell(file);
        };
        return {std::move(copy), std::move(copied), {headers_.begin(), headers_.end()}, undefined_macro(used)};
    }

private:
    struct File {
        Tokens code;
        /// The `#include` lines to replace.
        std::vector<std::pair<std::string_view, const HostLibrary*>> host_includes;
        Conditions conditions;
    };

    void add(const fs::path& path) {
        const auto source = std::ranges::find(sources_.files, path, &SourceFile::path);
        if (source == sources_.files.end() || files_.contains(path)) return;
        const Tokens tokens = tokenize(without_bom(source->text));
        File& file = files_[path] = {without_directives(tokens), {}, {}};
        for (const TokenSpan line : logical_lines(tokens)) {
            file.conditions.read(line, [&](const std::string& name) { return macros_.contains(name); });
            if (directive_of(line) == "define") add_macro(line.subspan(2));
            const std::string name = directive_of(line).starts_with("include") ? header_name(line.subspan(2)) : "";
            if (name.empty()) continue;
            const std::string header = name.substr(1, name.size() - 2);
            if (const HostLibrary* library = library_of(header)) {
                const std::string_view directive(line[0].space.end(),
                                                 line.back().space.end() + line.back().text.size());
                file.host_includes.emplace_back(directive, library);
                headers_.insert(header);
                continue;
            }
            for (const SourceFile& other : sources_.files) {
                if (std::ranges::count(other.spellings, header) > 0) add(other.path);
            }
        }
        int angles = 0;
        for (const Token& token : file.code) {
            angles = token.text == "<" ? angles + 1 : 0;
            has_host_code_ = has_host_code_ || angles == 3 || token.text == "main" || token.text == "cudaMalloc";
        }
        for (Declaration& declaration : split_declarations(file.code)) {
            const std::vector<std::string>& words = declaration.outer_words;
            if (words.size() > 1 && words[0] == "namespace") namespaces_.insert(words[1]);
            declarations_.push_back(std::move(declaration));
        }
    }

    [[nodiscard]] const HostLibrary* library_of(const std::string& header) const {
        const HostLibrary* known = host_library(header, sources_);
        if (known != nullptr && (kept_ == Kept::kernels || (known->stub == "opengl.h" && !unusable_.empty())))
            return known;
        const auto is_it = [&](const std::string& name) { return ("/" + header).ends_with("/" + name); };
        return std::ranges::any_of(unusable_, is_it) ? (known != nullptr && known != &thrust ? known : &unknown_library)
                                                     : nullptr;
    }

    [[nodiscard]] std::string undefined_macro(const Words& used) const {
        const auto is_well_known = [&](const std::string& header) { return host_library(header, sources_) != nullptr; };
        if (kept_ == Kept::calls && std::ranges::all_of(unusable_, is_well_known)) return "";
        for (const auto& [path, file] : files_) {
            if (std::string name = file.conditions.undefined_macro(file.code, used); !name.empty()) return name;
        }
        return "";
    }

    /// Whether it is a `using namespace` of one that only a header which is left out could declare.
    [[nodiscard]] bool uses_unknown_namespace(const Declaration& declaration) const {
        const std::vector<std::string>& words = declaration.outer_words;
        if (unusable_.empty() || words.size() < 3 || words[0] != "using" || words[1] != "namespace") return false;
        return !namespaces_.contains(words[2]) &&
               !is_one_of(words[2], {"std", "easel", "cooperative_groups", "nvcuda", "cuda", "cub", "thrust"});
    }

    void add_macro(TokenSpan tokens) {
        for (const Token& token : tokens) macros_[tokens[0].text].insert(token.text);
    }

    /// Adds a word, and whatever it could expand to.
    void mention(const std::string& word, Words& words) const {
        const auto macro = macros_.find(word);
        if (!words.insert(word).second || macro == macros_.end()) return;
        for (const std::string& inner : macro->second) mention(inner, words);
    }

    /// Whether it is device code, or has a macro that may hide what it declares.
    [[nodiscard]] bool must_stay(const Declaration& declaration) const {
        if (uses_unknown_namespace(declaration)) return false;
        Words words;
        for (const std::string& word : declaration.outer_words) mention(word, words);
        const std::array marks{"__global__", "__device__", "__constant__", "__managed__", "__shared__", "{", ";",
                               "#",          "##"};
        const auto is_macro = [&](const std::string& name) { return macros_.contains(name); };
        return declaration.names.empty() || std::ranges::any_of(declaration.names, is_macro) ||
               std::ranges::any_of(marks, [&](const char* mark) { return words.contains(mark); });
    }

    void keep_includes_of(const HostLibrary& library) {
        for (auto& [path, file] : files_)
            std::erase_if(file.host_includes, [&](const auto& include) { return include.second == &library; });
        std::erase_if(headers_, [&](const std::string& header) { return header.starts_with(library.starts); });
    }

    /// Returns the words of what stays.
    Words blank_unused(std::string_view ending) {
        Words used;
        const auto keep = [&](TokenSpan tokens) {
            for (const Token& token : tokens) mention(token.text, used);
        };
        const auto keep_if = [&](const auto& is_needed) {
            return std::erase_if(declarations_, [&](const Declaration& declaration) {
                const bool needed = is_needed(declaration);
                if (needed) keep(declaration.tokens);
                return needed;
            });
        };
        const auto is_used = [&](const Declaration& declaration) {
            return std::ranges::any_of(declaration.names, [&](const std::string& name) { return used.contains(name); });
        };
        keep(without_directives(tokenize(ending)));
        keep_if([&](const Declaration& declaration) { return must_stay(declaration); });
        while (keep_if(is_used) > 0) {
        }
        for (const Declaration& declaration : declarations_) {
            for (Token& token : declaration.tokens) blank(token.text);
        }
        return used;
    }

    /// Keeps the length and the line breaks.
    static void blank(std::string& text) {
        std::ranges::replace_if(text, [](char c) { return c != '\n'; }, ' ');
    }

    [[nodiscard]] static std::string text_of(const fs::path& path, const File& file, const fs::path& stubs) {
        std::string text;
        for (const Token& token : file.code) text.append(token.space).append(token.text);
        const char* start = file.code[0].space.data();
        for (const auto& [directive, library] : std::views::reverse(file.host_includes)) {
            std::string line = fmt::format("#include \"{}\"", (stubs / library->stub).string());
            line.append(std::ranges::count(directive, '\n'), '\n');
            text.replace(directive.data() - start, directive.size(), line);
        }
        return fmt::format("#line 1 \"{}\"\n{}\n", replace_all(path.string(), "\\", "\\\\"), text);
    }

    const Sources& sources_;
    std::vector<std::string> unusable_;
    Kept kept_;
    Words namespaces_;
    std::map<fs::path, File> files_;
    std::map<std::string, Words> macros_;
    /// Those not yet known to be needed.
    std::vector<Declaration> declarations_;
    Words headers_;
    bool has_host_code_ = false;
};

}  // namespace

bool is_host_program(const Sources& sources) { return Extractor(sources).is_host_program(); }

DeviceCode extract_device_code(const Sources& sources, std::string_view ending,
                               const std::vector<std::string>& unusable, Kept kept) {
    return Extractor(sources, unusable, kept).extract(ending);
}

}  // namespace easel::compile
