#include "compile/sources.h"

#include <algorithm>
#include <list>
#include <set>

#include "compile/macros.h"
#include "core/files.h"
#include "core/hash.h"
#include "core/text.h"

namespace easel::compile {
namespace {

std::optional<fs::path> find_among(std::string_view name, const fs::path& folder, std::vector<fs::path> folders) {
    if (name.empty()) return std::nullopt;
    if (name.starts_with('"')) folders.insert(folders.begin(), folder);
    for (const fs::path& candidate : folders) {
        const fs::path path = candidate / name.substr(1, name.size() - 2);
        if (std::error_code ignored; fs::is_regular_file(path, ignored)) return path.lexically_normal();
    }
    return std::nullopt;
}

/// Adds a file to Sources::files, and then its headers.
void list_file(Sources& sources, const fs::path& path, const std::string& spelling) {
    const auto known = std::ranges::find_if(sources.files, [&](const SourceFile& file) {
        std::error_code ignored;
        return fs::equivalent(file.path, path, ignored);
    });
    if (known != sources.files.end()) return known->spellings.push_back(spelling);
    const std::string text = read_file(path);
    sources.files.push_back({path, text, {spelling}});
    for (const std::string_view line : split(without_bom(text), '\n')) {
        if (!trim(line).starts_with('#')) continue;
        const Tokens tokens = tokenize(line.substr(0, line.find("/*")));
        const std::string name = directive_of(tokens) == "include" ? header_name(TokenSpan(tokens).subspan(2)) : "";
        if (const std::optional<fs::path> header = find_among(name, path.parent_path(), sources.code.include_folders))
            list_file(sources, *header, name.substr(1, name.size() - 2));
    }
}

/// Whether a header that the environment leads to lies among a CUDA toolkit's or the C library's, which are many, and
/// are not edited.
bool is_installed(fs::path header, const std::string& name) {
    for (auto depth = std::ranges::count(name, '/'); depth > 0; --depth) header = header.parent_path();
    std::error_code ignored;
    return fs::exists(header.replace_filename("cuda_runtime_api.h"), ignored) ||
           fs::exists(header.replace_filename("stdio.h"), ignored);
}

/// Finds Sources::other_paths, reading the code as a preprocessor does that takes every branch.
class Scanner {
public:
    explicit Scanner(Sources& sources) : sources_(sources) {
        for (const std::string& define : sources.code.defines) {
            const std::size_t equals = define.find('=');
            scan("#define " + (equals == std::string::npos ? define : std::string(define).replace(equals, 1, " ")), {});
        }
        for (const fs::path& file : sources.code.files) add(file);
        for (const fs::path& file : sources.code.linked_files) add(file);
    }

    /// The paths and hashes of the headers that it found.
    std::string hashes;

private:
    void add(const fs::path& path) {
        if (!seen_.insert(fs::weakly_canonical(path)).second) return;
        const auto listed = std::ranges::find(sources_.files, path, &SourceFile::path);
        if (listed == sources_.files.end()) sources_.other_paths.push_back(path);
        const std::string text = listed != sources_.files.end() ? listed->text : read_file(path);
        hashes += path.string() + hash_hex(text);
        scan(without_bom(text), path.parent_path());
    }

    void scan(std::string_view text, const fs::path& folder) {
        tokens_.push_back(tokenize(texts_.emplace_back(text)));
        for (const TokenSpan line : logical_lines(tokens_.back())) {
            if (line.size() < 3) continue;
            if (directive_of(line) == "include") include(line.subspan(2), folder);
            if (directive_of(line) != "define") continue;
            macros_.obey(line);
            definitions_[line[2].text].push_back(line);
        }
    }

    void include(TokenSpan operand, const fs::path& folder) {
        if (!operand[0].is_name()) return follow(header_name(operand), folder);
        sources_.is_complete = false;
        // Conditions may choose among several definitions of any macro that takes part, so each is tried.
        std::vector<TokenSpan> lines{operand};
        std::set<std::string> names;
        for (std::size_t i = 0; i < lines.size(); ++i) {
            for (const Token& token : TokenSpan(lines[i])) {
                if (names.insert(token.text).second)
                    std::ranges::copy(definitions_[token.text], std::back_inserter(lines));
            }
        }
        for (const TokenSpan line : lines) {
            macros_.obey(line);
            follow(header_name(macros_.expand(operand)), folder);
        }
    }

    void follow(const std::string& name, const fs::path& folder) {
        if (const std::optional<fs::path> header = find_header(name, folder, sources_.code)) {
            if (find_among(name, folder, sources_.code.include_folders) || !is_installed(*header, name)) add(*header);
            return;
        }
        if (name.starts_with('"'))
            sources_.other_paths.push_back((folder / name.substr(1, name.size() - 2)).lexically_normal());
    }

    Sources& sources_;
    std::set<fs::path> seen_;
    /// What the macros borrow.
    std::list<std::string> texts_;
    std::list<Tokens> tokens_;
    Macros macros_;
    std::map<std::string, std::vector<TokenSpan>> definitions_;
};

}  // namespace

Sources gather_sources(const plugin::Code& code) {
    Sources sources{.code = code};
    for (const fs::path& file : code.files) list_file(sources, file, file);
    for (const fs::path& file : code.linked_files) list_file(sources, file, file);
    std::ranges::copy_if(code.libraries, std::back_inserter(sources.other_paths),
                         [](const fs::path& library) { return library.is_absolute(); });
    std::string all = Scanner(sources).hashes;
    for (const SourceFile& file : sources.files) all += file.path.string() + hash_hex(file.text);
    sources.fingerprint = hash_hex(all);
    return sources;
}

Sources copy_sources(const Sources& sources, const fs::path& folder) {
    const auto moved = [&](const fs::path& path) { return folder / path.relative_path(); };
    for (const SourceFile& file : sources.files) {
        fs::create_directories(moved(file.path).parent_path());
        // A fault is still reported at the user's own file.
        write_file(moved(file.path), fmt::format("#line 1 \"{}\"\n{}", file.path.string(), without_bom(file.text)));
    }
    plugin::Code code = sources.code;
    for (std::vector<fs::path>* paths : {&code.files, &code.linked_files, &code.include_folders})
        std::ranges::transform(*paths, paths->begin(), moved);
    Sources copy = gather_sources(code);
    if (!copy.is_complete ||
        !std::ranges::equal(
            sources.files, copy.files, {}, [&](const SourceFile& file) { return moved(file.path); }, &SourceFile::path))
        fail("the code cannot be compiled from a copy");
    return copy;
}

Sources unit_sources(const Sources& whole, std::size_t unit) {
    plugin::Code code = whole.code;
    if (unit > 0) code.files = {code.linked_files[unit - 1]};
    code.linked_files.clear();
    Sources sources = gather_sources(code);
    sources.is_part = whole.code.is_linked();
    sources.on_dependency = whole.on_dependency;
    sources.is_abandoned = whole.is_abandoned;
    return sources;
}

std::vector<fs::path> environment_folders() {
    std::vector<fs::path> folders;
    for (const char* variable : {"CPATH", "CPLUS_INCLUDE_PATH"}) {
        const char* list = std::getenv(variable);
        for (const fs::path folder : split(list != nullptr ? list : "", ':')) {
            if (!folder.empty()) folders.push_back(fs::absolute(folder).lexically_normal());
        }
    }
    return folders;
}

std::string include_path(std::vector<fs::path> first) {
    std::ranges::copy(environment_folders(), std::back_inserter(first));
    return "CPATH=" + join(std::vector<std::string>(first.begin(), first.end()), ":");
}

std::optional<fs::path> find_header(std::string_view name, const fs::path& folder, const plugin::Code& code) {
    std::vector<fs::path> folders = code.include_folders;
    std::ranges::copy(environment_folders(), std::back_inserter(folders));
    return find_among(name, folder, std::move(folders));
}

std::string unit_text(const plugin::Code& code) {
    std::string text;
    for (const std::string& define : code.defines) {
        const std::size_t equals = define.find('=');
        if (define.empty() || !is_word_char(define[0]) || define.find_first_of("\r\n") != std::string::npos ||
            define.ends_with('\\')) {
            fail("\"{}\" cannot be a macro; write NAME or NAME=VALUE on one line", define);
        }
        text += fmt::format("#define {} {}\n", define.substr(0, equals),
                            equals == std::string::npos ? "1" : define.substr(equals + 1));
    }
    for (const fs::path& file : code.files) {
        if (file.string().find_first_of("\"\r\n") != std::string::npos) {
            fail("{}: a compiler cannot include a path with a double quote or a line break; rename it",
                 shown_path(file));
        }
        text += fmt::format("#include \"{}\"\n", file.string());
    }
    return text;
}

}  // namespace easel::compile
