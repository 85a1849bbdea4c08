#include "compile/variables.h"

#include <algorithm>
#include <map>

#include "compile/declarations.h"
#include "core/text.h"

namespace easel::compile {
namespace {

/// Whether the name at `at` is assigned to, has its address taken, or has a method called.
bool may_change(TokenSpan tokens, std::size_t at, bool is_array) {
    const auto text = [&](std::size_t i) { return i < tokens.size() ? std::string_view(tokens[i].text) : ""; };
    const auto is_step = [&](std::size_t i) { return is_one_of(text(i), {"+", "-"}) && text(i + 1) == text(i); };
    const bool follows_operand = at >= 2 && (is_word_char(text(at - 2)[0]) || is_one_of(text(at - 2), {"]", "&"}));
    if (is_step(at - 2) || (text(at - 1) == "&" && !follows_operand)) return true;
    if (is_array && text(at + 1) != "[") return true;

    std::size_t next = at + 1;
    while (text(next) == "[" || text(next) == ".") next = text(next) == "[" ? closing(tokens, next) + 1 : next + 2;
    if (text(next) == "(" || is_step(next) || (text(next) == "=" && text(next + 1) != "=")) return true;
    const bool is_shift = is_one_of(text(next), {"<", ">"}) && text(next + 1) == text(next);
    return is_shift ? text(next + 2) == "="
                    : is_one_of(text(next), {"+", "-", "*", "/", "%", "&", "|", "^"}) && text(next + 1) == "=";
}

}  // namespace

std::set<std::string> host_filled_variables(const Sources& sources) {
    std::vector<Tokens> files;
    std::vector<Declaration> declarations;
    for (const SourceFile& file : sources.files)
        std::ranges::move(split_declarations(files.emplace_back(without_directives(tokenize(file.text)))),
                          std::back_inserter(declarations));
    const auto has_word = [](const Declaration& declaration, std::initializer_list<std::string_view> words) {
        return std::ranges::any_of(declaration.tokens,
                                   [&](const Token& token) { return is_one_of(token.text, words); });
    };

    std::map<std::string, bool> is_array;
    std::erase_if(declarations, [&](const Declaration& declaration) {
        if (!has_word(declaration, {"__device__", "__managed__"}) || has_word(declaration, {"{"})) return false;
        const TokenSpan tokens = declaration.tokens;
        for (std::size_t at = 1; at + 1 < tokens.size(); ++at) {
            if (std::ranges::count(declaration.names, tokens[at].text) > 0)
                is_array[tokens[at].text] = tokens[at - 1] == "*" || tokens[at + 1] == "[";
        }
        return true;
    });

    std::set<std::string> filled;
    std::set<std::string> changed;
    for (const Declaration& declaration : declarations) {
        const bool is_device_code = has_word(declaration, {"__device__", "__global__"});
        for (std::size_t at = 0; at < declaration.tokens.size(); ++at) {
            const auto variable = is_array.find(declaration.tokens[at].text);
            if (variable == is_array.end()) continue;
            if (!is_device_code) filled.insert(variable->first);
            if (is_device_code && may_change(declaration.tokens, at, variable->second)) changed.insert(variable->first);
        }
    }
    std::erase_if(filled, [&](const std::string& name) { return changed.contains(name); });
    return filled;
}

bool has_opencl_variables(Tokens code) {
    code.emplace_back();
    return std::ranges::any_of(split_declarations(code), [](const Declaration& declaration) {
        const TokenSpan tokens = declaration.tokens;
        const auto has = [&](std::string_view word) { return std::ranges::count(declaration.outer_words, word) > 0; };
        const auto first = std::ranges::find_if(
            tokens, [](const Token& token) { return is_one_of(token.text, {"(", "{", "=", ";"}); });
        if (first == tokens.end() || has("constant") || has("__constant") || has("const") || has("typedef"))
            return false;
        if (*first == "=" || *first == ";") return !declaration.names.empty();
        return std::find(first, tokens.end(), "static") != tokens.end();
    });
}

}  // namespace easel::compile
