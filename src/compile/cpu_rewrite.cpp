#include "compile/cpu_rewrite.h"

#include <algorithm>

#include "compile/tokens.h"

namespace easel::compile {
namespace {

using Position = Tokens::iterator;

bool spells(Position at, Position end, std::string_view marks) {
    return std::ranges::all_of(marks,
                               [&](char mark) { return at != end && (at++)->text == std::string_view(&mark, 1); });
}

void erase_launch(Position open, Position end) {
    for (auto close = open; close != end && close->text != ";"; ++close) {
        if (!spells(close, end, ">>>(")) continue;
        for (auto token = open; token != close + 3; ++token) token->text.clear();
        return;
    }
}

void rewrite_shared(Position shared, Position begin, Position end) {
    const auto ends_statement = [](const Token& token) {
        return token.text == ";" || token.text == "{" || token.text == "}";
    };
    const auto first =
        std::find_if(std::make_reverse_iterator(shared), std::make_reverse_iterator(begin), ends_statement).base();
    const auto last = std::find_if(shared, end, ends_statement);
    shared->text = "thread_local";
    const auto is_extern = std::ranges::find(first, last, "extern", &Token::text);
    const auto bracket = std::ranges::find(shared, last, "[", &Token::text);
    if (is_extern == last || bracket == last || last == end) return;
    // One that nothing mentions needs no memory.
    if (std::ranges::find(last, end, (bracket - 1)->text, &Token::text) == end) return;
    // Inside a function a plain reference will do; `static` is needed only outside one, but harmless in both.
    is_extern->text = "static";
    (bracket - 1)->text = "(&" + (bracket - 1)->text + ")";
    last->text = " = easel_cpu::DynamicShared{};";
}

}  // namespace

std::string rewrite_for_cpu(std::string_view preprocessed) {
    Tokens tokens = without_directives(tokenize(preprocessed));
    for (auto token = tokens.begin(); token < tokens.end(); ++token) {
        const std::string_view before = token == tokens.begin() ? std::string_view() : (token - 1)->text;
        if (before != "operator" && spells(token, tokens.end(), "<<<")) erase_launch(token, tokens.end());
        if (token->text == "__shared__") rewrite_shared(token, tokens.begin(), tokens.end());
        // A macro would also hit the standard library's attributes of the same name.
        if (token->text == "__noinline__" && before != "(" && before != "," && before != ":") token->text.clear();
    }
    std::string text;
    text.reserve(preprocessed.size());
    for (const Token& token : tokens) text.append(token.space).append(token.text);
    return text;
}

}  // namespace easel::compile
