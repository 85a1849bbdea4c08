#include "compile/variables.h"

#include <algorithm>
#include <map>
#include <set>

#include "compile/declarations.h"
#include "core/text.h"

namespace easel::compile {
namespace {

/// Whether the name at `at` is assigned to, has its address taken, or has a method called.
bool may_change(TokenSpan tokens, std::size_t at) {
    const auto text = [&](std::size_t i) { return i < tokens.size() ? std::string_view(tokens[i].text) : ""; };
    const auto is_step = [&](std::size_t i) { return is_one_of(text(i), {"+", "-"}) && text(i + 1) == text(i); };
    const bool follows_operand = at >= 2 && (is_word_char(text(at - 2)[0]) || is_one_of(text(at - 2), {"]", "&"}));
    if (is_step(at - 2) || (text(at - 1) == "&" && !follows_operand)) return true;

    std::size_t next = at + 1;
    while (text(next) == "[" || text(next) == ".") next = text(next) == "[" ? closing(tokens, next) + 1 : next + 2;
    if (text(next) == "(" || is_step(next) || (text(next) == "=" && text(next + 1) != "=")) return true;
    const bool is_shift = is_one_of(text(next), {"<", ">"}) && text(next + 1) == text(next);
    return is_shift ? text(next + 2) == "="
                    : is_one_of(text(next), {"+", "-", "*", "/", "%", "&", "|", "^"}) && text(next + 1) == "=";
}

/// The function that the token at `at` is among the arguments of; empty if there is none.
std::string_view callee_around(TokenSpan tokens, std::size_t at) {
    for (int depth = 0; at > 1 && !is_one_of(tokens[at - 1].text, {";", "{", "}"}); --at) {
        depth += static_cast<int>(tokens[at - 1] == ")") - static_cast<int>(tokens[at - 1] == "(");
        if (depth < 0) return tokens[at - 2].text;
    }
    return "";
}

bool has_word(const Declaration& declaration, std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(declaration.tokens, [&](const Token& token) { return is_one_of(token.text, words); });
}

/// The first token that tells a variable from a function or a type.
TokenSpan::iterator first_mark(TokenSpan tokens) {
    auto at = tokens.begin();
    while (at != tokens.end() && !is_one_of(at->text, {"(", "{", "=", ";"}))
        at += is_one_of(at->text, {"__align__", "alignas"}) && at + 2 < tokens.end() ? 2 : 1;
    return at;
}

/// Whether it is a function whose pointers are all to constants.
bool only_reads_arguments(const Declaration& declaration) {
    const TokenSpan tokens = declaration.tokens;
    const auto open = first_mark(tokens);
    if (open == tokens.end() || *open != "(") return false;
    return std::ranges::all_of(split_at(enclosed(tokens, open - tokens.begin()), ","), [](TokenSpan parameter) {
        const auto is_indirect = [](const Token& token) { return is_one_of(token.text, {"*", "&", "["}); };
        const auto mark = std::ranges::find_if(parameter, is_indirect);
        return mark == parameter.end() || std::find(parameter.begin(), mark, "const") != mark;
    });
}

class SetterFinder {
public:
    explicit SetterFinder(const Sources& sources) {
        for (const SourceFile& file : sources.files) {
            for (Declaration& declaration :
                 split_declarations(files_.emplace_back(without_directives(tokenize(file.text))))) {
                if (only_reads_arguments(declaration))
                    readers_.insert(declaration.names.begin(), declaration.names.end());
                if (!declares_variables(declaration)) others_.push_back(std::move(declaration));
            }
        }
    }

    std::map<std::string, plugin::Setters> run() {
        for (const Declaration& declaration : others_) {
            for (std::size_t at = 0; at + 1 < declaration.tokens.size(); ++at) {
                if (setters_.contains(declaration.tokens[at].text)) note_mention(declaration, at);
            }
        }
        return setters_;
    }

private:
    bool declares_variables(const Declaration& declaration) {
        const TokenSpan tokens = declaration.tokens;
        const auto mark = first_mark(tokens);
        if (!has_word(declaration, {"__device__", "__managed__", "__constant__"}) || mark == tokens.end() ||
            !is_one_of(mark->text, {"=", ";"}))
            return false;
        for (std::size_t at = 1; at + 1 < tokens.size(); ++at) {
            if (std::ranges::count(declaration.names, tokens[at].text) == 0) continue;
            setters_[tokens[at].text] = {};
            if (tokens[at - 1] == "*" || tokens[at + 1] == "[") arrays_.insert(tokens[at].text);
            if (has_word(declaration, {"__managed__"})) managed_.insert(tokens[at].text);
        }
        return true;
    }

    void note_mention(const Declaration& declaration, std::size_t at) {
        const TokenSpan tokens = declaration.tokens;
        const std::string& name = tokens[at].text;
        plugin::Setters& setters = setters_[name];
        const std::string callee(callee_around(tokens, at));
        if (!has_word(declaration, {"__device__", "__global__"})) {
            setters.host_names_it = true;
            const bool is_copied_to = callee.starts_with("cudaMemcpyToSymbol") && tokens[at - 1] == "(";
            setters.host_sets_it =
                setters.host_sets_it || is_copied_to || (managed_.contains(name) && may_change(tokens, at));
            return;
        }
        const bool escapes = arrays_.contains(name) && tokens[at + 1] != "[";
        if (readers_.contains(callee) || (!escapes && !may_change(tokens, at))) return;
        if (has_word(declaration, {"__global__"}) && !declaration.names.empty()) {
            setters.kernels.push_back(declaration.names.back());
        } else {
            setters.device_function = true;
        }
    }

    std::vector<Tokens> files_;
    std::vector<Declaration> others_;
    std::set<std::string> readers_;
    std::set<std::string> arrays_;
    std::set<std::string> managed_;
    std::map<std::string, plugin::Setters> setters_;
};

}  // namespace

std::map<std::string, plugin::Setters> find_setters(const Sources& sources) { return SetterFinder(sources).run(); }

std::string address_text(std::string_view variable) {
    return fmt::format("the variable \"{}\" holds an address, which means nothing to a later run; use a buffer",
                       variable);
}

std::string why_statics_are_unsavable(const Sources& sources) {
    for (const SourceFile& file : sources.files) {
        Tokens tokens = without_directives(tokenize(file.text));
        for (const Declaration& declaration : split_declarations(tokens)) {
            if (!has_word(declaration, {"__device__", "__global__"}) || declaration.names.empty()) continue;
            const TokenSpan all = declaration.tokens;
            const auto mark = first_mark(all);
            if (mark == all.end() || *mark != "(") continue;
            for (auto at = mark; (at = std::find(at + 1, all.end(), "static")) < all.end() - 1;) {
                if (at[-1] == "__shared__" || is_one_of(at[1].text, {"const", "constexpr", "__shared__"})) continue;
                return fmt::format("\"{}\" has a static variable; move it outside the function, as a __device__ one",
                                   declaration.names.back());
            }
        }
    }
    return "";
}

bool has_opencl_variables(Tokens code) {
    code.emplace_back();
    return std::ranges::any_of(split_declarations(code), [](const Declaration& declaration) {
        const TokenSpan tokens = declaration.tokens;
        const auto has = [&](std::string_view word) { return std::ranges::count(declaration.outer_words, word) > 0; };
        const auto first = first_mark(tokens);
        if (first == tokens.end() || has("constant") || has("__constant") || has("const") || has("typedef"))
            return false;
        if (*first == "=" || *first == ";") return !declaration.names.empty();
        return std::find(first, tokens.end(), "static") != tokens.end();
    });
}

}  // namespace easel::compile
