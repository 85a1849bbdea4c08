#include "backend/opencl_unit.h"

#include <algorithm>
#include <map>
#include <set>

#include "core/files.h"
#include "core/text.h"

namespace easel::backend::opencl {
namespace {

constexpr std::size_t most_bytes = std::size_t{32} << 20U;

std::string branch_kernel(int branch) { return fmt::format("{}branch_{}", generated_prefix, branch); }

/// A line with those that backslashes join to it.
struct LogicalLine {
    std::string text;
    int number = 1;
    Tokens tokens;

    [[nodiscard]] std::string_view word(std::size_t i) const {
        return i < tokens.size() && tokens[0] == "#" ? std::string_view(tokens[i].text) : "";
    }
    [[nodiscard]] bool opens() const { return word(1) == "if" || word(1) == "ifdef" || word(1) == "ifndef"; }
    [[nodiscard]] bool switches() const { return word(1) == "else" || word(1).starts_with("elif"); }
    [[nodiscard]] bool is_pragma_once() const { return word(1) == "pragma" && word(2) == "once"; }
};

/// Those that are not blank.
std::vector<LogicalLine> logical_lines(std::string_view raw, int file) {
    const std::string text = without_comments(raw) + "\n\n";
    std::vector<LogicalLine> lines;
    LogicalLine line;
    int number = 1;
    for (const std::string_view part : split(text, '\n')) {
        line.text.append(part).append("\n");
        ++number;
        if (trim(part).ends_with('\\')) continue;
        line.tokens = tokenize(line.text, file, line.number);
        if (!line.tokens.empty()) lines.push_back(std::move(line));
        line = {.number = number};
    }
    return lines;
}

bool has_include_guard(const std::vector<LogicalLine>& lines) {
    if (lines.size() < 3 || lines[0].word(1) != "ifndef" || lines[1].word(1) != "define" ||
        lines[0].word(2) != lines[1].word(2)) {
        return false;
    }
    int depth = 0;
    for (const LogicalLine& line : lines) {
        depth += static_cast<int>(line.opens()) - static_cast<int>(line.word(1) == "endif");
        if (depth == 0 || (depth == 1 && line.switches())) return &line == &lines.back();
    }
    return false;
}

class Flattener {
public:
    explicit Flattener(const compile::Sources& sources) : sources_(sources) {}

    Unit run() {
        plugin::Code defines{.defines = sources_.code.defines};
        unit_.files.emplace_back("defines");
        for (const LogicalLine& line : logical_lines(compile::unit_text(defines), 0)) add_line(line, 0, {});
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
        std::vector<LogicalLine> lines;
        bool once = false;
        bool guarded = false;
        bool is_open = false;
        /// For each time that it was included, the conditions then in force.
        std::vector<std::vector<int>> inclusions;
    };

    File& load(const fs::path& path) {
        const auto [found, is_new] = files_.try_emplace(fs::weakly_canonical(path));
        File& file = found->second;
        if (!is_new) return file;
        file.index = static_cast<int>(unit_.files.size());
        unit_.files.push_back(shown_path(path));
        const auto known = std::ranges::find(sources_.files, path, &compile::SourceFile::path);
        file.lines = logical_lines(known != sources_.files.end() ? known->text : read_file(path), file.index);
        file.once = std::ranges::any_of(file.lines, &LogicalLine::is_pragma_once);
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
        for (const LogicalLine& line : file.lines) {
            const bool is_guard = file.guarded && &line == file.lines.data();
            add_line(line, file.index, path.parent_path(), is_guard ? Branch::guard : Branch::condition);
        }
        if (file.once) {
            write("#endif\n", name, file.lines.back().number);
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

    void add_line(const LogicalLine& line, int file, const fs::path& folder, Branch kind = Branch::condition) {
        const std::string name = unit_.files[file];
        if (line.word(1) == "include") return include(line, name, folder);
        // The driver's line numbers must stay those of the unit.
        if (line.is_pragma_once() || line.word(1) == "line" || parse_number(line.word(1))) return;
        write(line.text, name, line.number);
        unit_.lines.push_back({line.tokens, branches_.back()});
        if (line.word(1) == "define" && line.tokens.size() > 3)
            header_macros_[line.tokens[2].text] = header_name(TokenSpan(line.tokens).subspan(3));
        if (line.switches() || line.word(1) == "endif") close_branch();
        if (line.switches() || line.opens()) open_branch(name, line.number, kind);
    }

    /// With its quotes or angle brackets; empty if the tokens name no header.
    [[nodiscard]] std::string header_name(TokenSpan tokens) const {
        if (tokens.empty()) return "";
        if (const auto macro = header_macros_.find(tokens[0].text); macro != header_macros_.end()) return macro->second;
        std::string name;
        if (tokens[0] != "<" && !tokens[0].text.starts_with('"')) return name;
        for (const Token& token : tokens) name += (token.follows_space && !name.empty() ? " " : "") + token.text;
        return name.size() > 2 ? name : "";
    }

    void include(const LogicalLine& line, const std::string& from, const fs::path& folder) {
        const TokenSpan operand = TokenSpan(line.tokens).subspan(2);
        const std::string name = header_name(operand);
        std::vector<fs::path> folders = sources_.code.include_folders;
        if (name.starts_with('"')) folders.insert(folders.begin(), folder);
        if (name.empty()) folders.clear();
        for (const fs::path& candidate : folders) {
            const fs::path path = (candidate / name.substr(1, name.size() - 2)).lexically_normal();
            if (std::error_code ignored; fs::is_regular_file(path, ignored)) return add_file(path);
        }
        // It is an error only if the compiler gets here.
        write(fmt::format("#error cannot find the header {}; add its folder with -I, or to the include setting\n",
                          name.empty() ? spelled(operand) : name),
              from, line.number);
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

    const compile::Sources& sources_;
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
    std::vector<TokenSpan> taken;
    for (const Line& line : lines) {
        if (line.branch == 0 || kernels.contains(branch_kernel(line.branch))) taken.emplace_back(line.tokens);
    }
    return expand_macros(taken);
}

Unit make_unit(const compile::Sources& sources) { return Flattener(sources).run(); }

}  // namespace easel::backend::opencl
