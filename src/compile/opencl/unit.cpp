#include "compile/opencl/unit.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "compile/assets.h"
#include "compile/macros.h"
#include "core/files.h"
#include "core/text.h"

namespace easel::compile::opencl {
namespace {

constexpr std::size_t most_bytes = std::size_t{32} << 20U;

std::string branch_kernel(int branch) { return fmt::format("{}branch_{}", generated_prefix, branch); }

bool opens(TokenSpan line) { return is_one_of(directive_of(line), {"if", "ifdef", "ifndef"}); }
bool switches(TokenSpan line) { return directive_of(line) == "else" || directive_of(line).starts_with("elif"); }
bool is_pragma_once(TokenSpan line) { return directive_of(line) == "pragma" && line.size() > 2 && line[2] == "once"; }

/// The line with a blank for each comment, over as many lines of text as it had.
std::string without_comments(TokenSpan line) {
    const std::string_view indent = line[0].space.substr(line[0].space.find_last_not_of(" \t") + 1);
    std::string text = std::string(indent) + line[0].text;
    for (const Token& token : line.subspan(1)) {
        if (contains(token.space, "/")) {
            text += ' ';
            for (const char c : token.space) text += c == '\n' ? "\\\n " : "";
        } else {
            text += token.space;
        }
        text += token.text;
    }
    return text + "\n";
}

bool has_include_guard(const std::vector<TokenSpan>& lines) {
    if (lines.size() < 3 || directive_of(lines[0]) != "ifndef" || directive_of(lines[1]) != "define" ||
        lines[0].size() < 3 || lines[1].size() < 3 || lines[0][2].text != lines[1][2].text) {
        return false;
    }
    int depth = 0;
    for (const TokenSpan& line : lines) {
        depth += static_cast<int>(opens(line)) - static_cast<int>(directive_of(line) == "endif");
        if (depth == 0 || (depth == 1 && switches(line))) return &line == &lines.back();
    }
    return false;
}

class Flattener {
public:
    explicit Flattener(const Sources& sources) : sources_(sources) {}

    Unit run() {
        const Tokens defines = read("defines", unit_text({.defines = sources_.code.defines}));
        for (const TokenSpan line : logical_lines(defines)) add_line(line, {});
        for (const fs::path& file : sources_.code.files) add_file(file);
        // An error here comes from a bracket that the user left open, so it is placed on their last line.
        const std::string last_file = unit_.pieces.empty() ? "" : unit_.pieces.back().name;
        const int last_line = next_line_ - 1;
        for (int branch = 1; branch <= branch_count_; ++branch) {
            const std::string kernel = branch_kernel(branch);
            write(fmt::format("#ifdef {}_taken\n", kernel), last_file, last_line);
            write(fmt::format("__kernel void {}(int easel_unused) {{}}\n", kernel), last_file, last_line);
            write("#endif\n", last_file, last_line);
        }
        if (unit_.pieces.empty()) unit_.pieces.push_back({"\n"});
        return std::move(unit_);
    }

private:
    struct File {
        int index = 0;
        Tokens tokens;
        std::vector<TokenSpan> lines;
        bool once = false;
        bool guarded = false;
        bool is_open = false;
        /// For each time that it was included, the conditions then in force.
        std::vector<std::vector<int>> inclusions;
    };

    Tokens read(const std::string& name, std::string_view text) {
        unit_.files.push_back(name);
        unit_.texts.push_back(replace_all(replace_all(without_bom(text), "\r\n", "\n"), "\r", "\n") + "\n");
        return tokenize(unit_.texts.back(), static_cast<int>(unit_.files.size()) - 1);
    }

    File& load(const fs::path& path) {
        const auto [found, is_new] = files_.try_emplace(fs::weakly_canonical(path));
        File& file = found->second;
        if (!is_new) return file;
        file.index = static_cast<int>(unit_.files.size());
        const auto known = std::ranges::find(sources_.files, path, &SourceFile::path);
        file.tokens = read(shown_path(path), known != sources_.files.end() ? known->text : read_file(path));
        file.lines = logical_lines(file.tokens);
        file.once = std::ranges::any_of(file.lines, is_pragma_once);
        file.guarded = has_include_guard(file.lines);
        return file;
    }

    void add_file(const fs::path& path) {
        File& file = load(path);
        // Copies that a guard is sure to empty are left out, as headers that include each other would multiply.
        const auto is_certain = [&](const std::vector<int>& then) { return std::ranges::includes(conditions_, then); };
        if (file.is_open || ((file.once || file.guarded) && std::ranges::any_of(file.inclusions, is_certain))) return;
        file.inclusions.push_back(conditions_);
        file.is_open = true;
        const std::string name = unit_.files[file.index];
        if (file.once) {
            write(fmt::format("#ifndef easel_once_{0}\n#define easel_once_{0}\n", file.index), name, 1);
            open_branch(name, 1, Branch::guard);
        }
        for (const TokenSpan& line : file.lines) {
            const bool is_guard = file.guarded && &line == file.lines.data();
            add_line(line, path.parent_path(), is_guard ? Branch::guard : Branch::condition);
        }
        if (file.once) {
            write("#endif\n", name, file.lines.back()[0].line);
            close_branch();
        }
        file.is_open = false;
    }

    enum class Branch : std::uint8_t { condition, guard };

    void open_branch(const std::string& name, int line, Branch kind) {
        branches_.push_back(++branch_count_);
        if (kind == Branch::condition) conditions_.push_back(branch_count_);
        write(fmt::format("#define {}_taken\n", branch_kernel(branch_count_)), name, line);
    }

    void close_branch() {
        if (branches_.size() == 1) return;
        std::erase(conditions_, branches_.back());
        branches_.pop_back();
    }

    void add_line(TokenSpan line, const fs::path& folder, Branch kind = Branch::condition) {
        const std::string name = unit_.files[line[0].file];
        const std::string_view directive = directive_of(line);
        if (directive == "include") return include(line, name, folder);
        // The driver's line numbers must stay those of the unit.
        if (is_pragma_once(line) || directive == "line" || parse_number(directive)) return;
        write(without_comments(line), name, line[0].line);
        unit_.lines.push_back({{line.begin(), line.end()}, branches_.back()});
        if (directive == "define" && line.size() > 3) header_macros_[line[2].text] = header_in(line.subspan(3));
        if (switches(line) || directive == "endif") close_branch();
        if (switches(line) || opens(line)) open_branch(name, line[0].line, kind);
    }

    [[nodiscard]] std::string header_in(TokenSpan tokens) const {
        const auto macro = tokens.empty() ? header_macros_.end() : header_macros_.find(tokens[0].text);
        return macro != header_macros_.end() ? macro->second : header_name(tokens);
    }

    void include(TokenSpan line, const std::string& from, const fs::path& folder) {
        const std::string name = header_in(line.subspan(2));
        if (const std::optional<fs::path> path = find_header(name, folder, sources_.code)) return add_file(*path);
        // Easel's other headers are C++.
        if (is_one_of(name, {"<easel/shader.h>", "\"easel/shader.h\"", "\"easel/shader/opencl.h\""}))
            return add_file(unpack_assets() / "include" / name.substr(1, name.size() - 2));
        // It is an error only if the compiler gets here.
        write(fmt::format("#error cannot find the header {}; add its folder with -I, or to the include setting\n",
                          name.empty() ? spelled(line.subspan(2)) : name),
              from, line[0].line);
    }

    void write(const std::string& text, const std::string& name, int line) {
        size_bytes_ += text.size();
        if (size_bytes_ > most_bytes)
            fail("{}: with its headers the code is over {} MiB; give them include guards", name, most_bytes >> 20U);
        if (unit_.pieces.empty() || unit_.pieces.back().name != name || line != next_line_)
            unit_.pieces.push_back({"", name, line});
        unit_.pieces.back().text += text;
        next_line_ = line + static_cast<int>(std::ranges::count(text, '\n'));
    }

    const Sources& sources_;
    Unit unit_;
    std::map<fs::path, File> files_;
    std::map<std::string, std::string> header_macros_;
    std::vector<int> branches_{0};
    std::vector<int> conditions_;  ///< The open branches that are not include guards.
    int branch_count_ = 0;
    int next_line_ = 0;
    std::size_t size_bytes_ = 0;
};

}  // namespace

Tokens Unit::preprocessed(const std::vector<std::string>& kernel_names) const {
    const std::set<std::string> kernels(kernel_names.begin(), kernel_names.end());
    Macros macros;
    Tokens done;
    Tokens run;
    const auto flush = [&] { std::ranges::move(macros.expand(std::exchange(run, {})), std::back_inserter(done)); };
    for (const Line& line : lines) {
        if (line.branch != 0 && !kernels.contains(branch_kernel(line.branch))) continue;
        if (line.tokens[0] != "#") run.insert(run.end(), line.tokens.begin(), line.tokens.end());
        // A macro's arguments may run over several lines, and over conditions.
        if (!is_one_of(directive_of(line.tokens), {"define", "undef"})) continue;
        flush();
        macros.obey(line.tokens);
    }
    flush();
    return done;
}

Unit make_unit(const Sources& sources) { return Flattener(sources).run(); }

}  // namespace easel::compile::opencl
