#include "compile/conditions.h"

#include <algorithm>

#include "core/text.h"

namespace easel::compile {
namespace {

/// Those of compilers, systems and C's own headers.
bool is_settled_elsewhere(std::string_view name) {
    return name.starts_with('_') || name.starts_with("M_") || name.starts_with("EASEL_") ||
           is_one_of(name, {"defined", "true", "false", "WIN32", "WIN64", "NDEBUG", "CUDA_VERSION", "CUDART_VERSION"});
}

}  // namespace

void Conditions::read(TokenSpan line, const std::function<bool(const std::string&)>& is_defined) {
    const std::string_view directive = directive_of(line);
    if (directive.starts_with("if")) open_.emplace_back();
    if (open_.empty()) return;
    if (directive == "endif") return open_.pop_back();
    if (directive.starts_with("if") || directive.starts_with("elif")) {
        for (const Token& token : line.subspan(2)) {
            if (token == "__has_include") break;
            if (token.is_name() && !is_settled_elsewhere(token.text) && !is_defined(token.text))
                open_.back() = token.text;
        }
        return;
    }
    const bool defines = directive == "define" && line.size() > 2;
    const bool is_include_guard = defines && line.size() == 3 && line[2] == open_.back();
    if (is_include_guard) open_.back().clear();

    const auto undefined = std::ranges::find_if(open_, [](const std::string& macro) { return !macro.empty(); });
    if (undefined == open_.end()) return;
    if (defines) by_definition_[line[2].text] = *undefined;
    if (directive.empty()) by_line_[line[0].line] = *undefined;
}

std::string Conditions::undefined_macro(TokenSpan code, const std::set<std::string>& used) const {
    for (const auto& [defined, macro] : by_definition_) {
        if (used.contains(defined)) return macro;
    }
    for (const Token& token : code) {
        if (by_line_.contains(token.line) && !trim(token.text).empty()) return by_line_.at(token.line);
    }
    return "";
}

}  // namespace easel::compile
