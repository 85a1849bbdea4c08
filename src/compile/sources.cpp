#include "compile/sources.h"

#include <algorithm>

#include "core/files.h"
#include "core/hash.h"
#include "core/text.h"

namespace easel::compile {
namespace {

class Gatherer {
public:
    explicit Gatherer(Sources& sources) : sources_(sources) {}

    [[nodiscard]] bool is_complete() const { return complete_; }

    void add(const fs::path& path, const std::string& spelling) {
        const auto known = std::ranges::find_if(sources_.files, [&](const SourceFile& file) {
            std::error_code ignored;
            return fs::equivalent(file.path, path, ignored);
        });
        if (known != sources_.files.end()) {
            known->spellings.push_back(spelling);
            return;
        }
        const std::string text = read_file(path);
        sources_.files.push_back({path, text, {spelling}});
        for (std::string_view line : split(without_bom(text), '\n')) {
            line = trim(line);
            if (!line.starts_with('#') || !trim(line.substr(1)).starts_with("include")) continue;
            follow(trim(trim(line.substr(1)).substr(7)), path.parent_path());
        }
    }

private:
    void follow(std::string_view operand, const fs::path& folder) {
        const bool quoted = operand.starts_with('"');
        if (!quoted && !operand.starts_with('<')) {
            complete_ = complete_ && operand.starts_with("_next");
            return;
        }
        const std::string name(operand.substr(1, operand.find(quoted ? '"' : '>', 1) - 1));
        std::vector<fs::path> folders = sources_.code.include_folders;
        if (quoted) folders.insert(folders.begin(), folder);
        for (const fs::path& candidate : folders) {
            std::error_code ignored;
            if (fs::is_regular_file(candidate / name, ignored)) return add((candidate / name).lexically_normal(), name);
        }
        if (quoted) sources_.missing.push_back((folder / name).lexically_normal());
    }

    Sources& sources_;
    bool complete_ = true;
};

}  // namespace

Sources gather_sources(const plugin::Code& code) {
    Sources sources{.code = code};
    Gatherer gatherer(sources);
    for (const fs::path& file : code.files) gatherer.add(file, file);
    if (gatherer.is_complete()) {
        std::string all;
        for (const SourceFile& file : sources.files) all += file.path.string() + hash_hex(file.text);
        sources.fingerprint = hash_hex(all);
    }
    return sources;
}

std::optional<fs::path> find_header(std::string_view name, const fs::path& folder, const plugin::Code& code) {
    if (name.empty()) return std::nullopt;
    std::vector<fs::path> folders = code.include_folders;
    if (name.starts_with('"')) folders.insert(folders.begin(), folder);
    for (const fs::path& candidate : folders) {
        const fs::path path = candidate / name.substr(1, name.size() - 2);
        if (std::error_code ignored; fs::is_regular_file(path, ignored)) return path.lexically_normal();
    }
    return std::nullopt;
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
