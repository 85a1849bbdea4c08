#include "compile/ptx_pieces.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "compile/assembly.h"
#include "core/text.h"

namespace easel::compile {
namespace {

/// More would keep more cores busy, but each costs a start of ptxas.
constexpr std::size_t piece_count = 16;
/// A variable with more text than this is a piece by itself.
constexpr std::size_t large_table_bytes = 8192;

/// A function or a variable, at the top level of the module.
struct Definition {
    std::string_view name;
    std::string text;          ///< Without its linkage.
    bool is_external = false;  ///< Only declared, as are vprintf and dynamic shared memory.
    std::set<std::size_t> uses;

    [[nodiscard]] bool is_kernel() const { return text.starts_with(".entry"); }
    [[nodiscard]] bool is_function() const { return is_kernel() || text.starts_with(".func"); }
    [[nodiscard]] bool is_shared_memory() const { return text.starts_with(".shared"); }
    [[nodiscard]] std::string declaration() const {
        return text.substr(0, text.find_first_of(is_function() ? "{;" : "=;")) + ";\n";
    }
};

struct PtxModule {
    std::string header;
    std::vector<Definition> definitions;
};

/// Labels and stack frames are numbered through the whole module, so an edit to one function would change all after it.
void append_renumbered(std::string& text, std::string_view line, std::map<std::string_view, std::size_t>& numbers) {
    for (std::size_t at = 0; (at = std::min(line.find("$L__"), line.find("__local_depot"))) < line.size();) {
        const std::string_view name(line.begin() + at,
                                    std::find_if_not(line.begin() + at + 1, line.end(), is_word_char));
        text.append(line.substr(0, at)).append("$local_");
        text += std::to_string(numbers.try_emplace(name, numbers.size()).first->second);
        line.remove_prefix(at + name.size());
    }
    text.append(line).append("\n");
}

/// Labels for debuggers cut a function into blocks, and ptxas may then lose the bytes of a struct that one returns over
/// several blocks.
std::string without_unused_labels(std::string_view function) {
    const std::vector<std::string_view> lines = split(function, '\n');
    std::set<std::string_view> targets;
    for (const std::string_view line : lines) {
        if (line.ends_with(':') || !contains(line, "$local_")) continue;
        for (const std::string_view word : words_of(line)) targets.insert(word);
    }
    std::string text;
    for (const std::string_view line : lines) {
        const bool is_unused =
            line.starts_with("$local_") && line.ends_with(':') && !targets.contains(line.substr(0, line.size() - 1));
        if (!is_unused && !line.empty()) text.append(line).append("\n");
    }
    return text;
}

bool is_for_debuggers(std::string_view line) {
    return line.starts_with(".loc\t") || line.starts_with(".loc ") || line.starts_with(".file");
}

std::optional<PtxModule> parse_module(std::string_view ptx) {
    PtxModule parsed;
    std::optional<Definition> open;
    std::map<std::string_view, std::size_t> numbers;
    std::ptrdiff_t depth = 0;
    for (const std::string_view raw : split(ptx, '\n')) {
        std::string_view line = trim(raw.substr(0, raw.find("//")));
        if (line.starts_with(".section")) break;
        if (line.empty() || is_for_debuggers(line)) continue;
        if (!open) {
            const std::string_view first = line.substr(0, line.find_first_of(" \t"));
            if (is_one_of(first, {".version", ".target", ".address_size"})) {
                parsed.header += replace_all(line, ", debug", "") + "\n";
                continue;
            }
            if (is_one_of(first, {".visible", ".weak", ".extern"})) line = trim(line.substr(first.size()));
            if (!is_one_of(line.substr(0, line.find_first_of(" \t")),
                           {".entry", ".func", ".global", ".const", ".shared"}))
                return std::nullopt;
            open = {.name = declared_name(line), .is_external = first == ".extern"};
        }
        append_renumbered(open->text, line, numbers);
        depth += std::ranges::count(line, '{') - std::ranges::count(line, '}');
        if (depth != 0 || (!line.ends_with(';') && !line.ends_with('}'))) continue;
        const bool is_prototype = open->is_function() && !open->is_external && line.ends_with(';');
        if (open->is_function()) open->text = without_unused_labels(open->text);
        if (!is_prototype) parsed.definitions.push_back(std::move(*open));
        open.reset();
        numbers.clear();
    }
    if (open) return std::nullopt;
    return parsed;
}

/// Finds what the kernels and the exported constants lead to.
class Reach {
public:
    explicit Reach(std::vector<Definition>& all) : all_(all) {
        for (std::size_t i = 0; i < all.size(); ++i) positions_[all[i].name] = i;
        for (std::size_t i = 0; i < all.size(); ++i) {
            if (all[i].is_kernel() || all[i].name.starts_with("easel_constant_")) visit(i);
        }
    }

    std::set<std::size_t> reached;
    bool has_fixed_calls = true;

private:
    void visit(std::size_t at) {
        if (callers_.contains(at)) has_fixed_calls = false;
        if (!reached.insert(at).second) return;
        Definition& definition = all_[at];
        const std::string_view text = definition.text;
        const std::size_t body = std::min(text.find(definition.is_function() ? '{' : '='), text.size());
        for (const std::string_view word : words_of(text.substr(body))) {
            if (word == ".callprototype" || word == ".calltargets") has_fixed_calls = false;
            if (word[0] == '%' || word[0] == '.') continue;
            if (const auto found = positions_.find(word); found != positions_.end())
                definition.uses.insert(found->second);
        }
        callers_.insert(at);
        for (const std::size_t used : definition.uses) {
            if (all_[used].is_kernel()) has_fixed_calls = false;
            visit(used);
        }
        callers_.erase(at);
    }

    std::vector<Definition>& all_;
    std::map<std::string_view, std::size_t> positions_;
    std::set<std::size_t> callers_;
};

std::size_t piece_of(const std::vector<Definition>& all, std::size_t at) {
    // Static shared memory stays with all who use it, as it does when nvcc compiles files apart.
    const auto is_static_shared = [&](std::size_t i) { return all[i].is_shared_memory() && !all[i].is_external; };
    if (is_static_shared(at) || std::ranges::any_of(all[at].uses, is_static_shared)) return 0;
    if (!all[at].is_function() && all[at].text.size() > large_table_bytes) return piece_count + at;
    return std::hash<std::string_view>()(all[at].name) % piece_count;
}

std::string piece_text(const PtxModule& parsed, const std::set<std::size_t>& members) {
    const std::vector<Definition>& all = parsed.definitions;
    // By name, as the compiler's order of functions follows their first calls.
    std::map<std::string_view, std::string> declarations;
    std::map<std::string_view, std::string_view> functions;
    std::string variables;
    for (const std::size_t member : members) {
        for (const std::size_t used : all[member].uses) {
            const bool is_here = members.contains(used);
            if (!is_here || all[used].is_function())
                declarations[all[used].name] = (is_here ? ".visible " : ".extern ") + all[used].declaration();
        }
        if (all[member].is_function()) {
            functions[all[member].name] = all[member].text;
        } else {
            variables += (all[member].is_shared_memory() ? "" : ".visible ") + all[member].text;
        }
    }
    std::string text = parsed.header;
    for (const auto& declaration : declarations) text += declaration.second;
    text += variables;
    for (const auto& function : functions) text.append(".visible ").append(function.second);
    return text;
}

}  // namespace

std::vector<std::string> cut_ptx(std::string_view ptx) {
    std::optional<PtxModule> parsed = parse_module(ptx);
    if (!parsed) return {};
    const Reach reach(parsed->definitions);
    if (!reach.has_fixed_calls) return {};
    std::map<std::size_t, std::set<std::size_t>> members;
    for (const std::size_t at : reach.reached) {
        if (!parsed->definitions[at].is_external) members[piece_of(parsed->definitions, at)].insert(at);
    }
    std::vector<std::string> pieces;
    pieces.reserve(members.size());
    for (const auto& piece : members) pieces.push_back(piece_text(*parsed, piece.second));
    return pieces;
}

}  // namespace easel::compile
