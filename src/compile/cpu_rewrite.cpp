#include "compile/cpu_rewrite.h"

#include <algorithm>
#include <vector>

#include "core/text.h"

namespace easel::compile {
namespace {

struct Token {
    std::string_view space;  ///< Blanks and line markers before it.
    std::string text;
};

std::size_t token_length(std::string_view text) {
    std::size_t end = 1;
    if (text.starts_with("R\"")) {
        const std::string closing = ")" + std::string(text.substr(2, text.find('(') - 2)) + "\"";
        return std::min(text.find(closing), text.size() - closing.size()) + closing.size();
    }
    if (text[0] == '"' || text[0] == '\'') {
        while (end < text.size() && text[end] != text[0] && text[end] != '\n') end += text[end] == '\\' ? 2 : 1;
        return std::min(end + 1, text.size());
    }
    const bool number = text[0] >= '0' && text[0] <= '9';
    while (is_word_char(text[0]) && end < text.size() && (is_word_char(text[end]) || (number && text[end] == '\'')))
        ++end;
    return end;
}

/// Words, literals and single punctuation marks; the last token is empty.
std::vector<Token> tokenize(std::string_view text) {
    std::vector<Token> tokens;
    while (true) {
        std::size_t start = 0;
        while ((start = text.find_first_not_of(" \t\r\n", start)) != std::string_view::npos && text[start] == '#')
            start = text.find('\n', start);
        if (start == std::string_view::npos) break;
        const std::size_t length = token_length(text.substr(start));
        tokens.push_back({text.substr(0, start), std::string(text.substr(start, length))});
        text.remove_prefix(start + length);
    }
    tokens.push_back({text, ""});
    return tokens;
}

using Position = std::vector<Token>::iterator;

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
    // Inside a function a plain reference will do; `static` is needed only outside one, but harmless in both.
    is_extern->text = "static";
    (bracket - 1)->text = "(&" + (bracket - 1)->text + ")";
    last->text = " = easel_cpu::DynamicShared{};";
}

}  // namespace

std::string rewrite_for_cpu(std::string_view preprocessed) {
    std::vector<Token> tokens = tokenize(preprocessed);
    for (auto token = tokens.begin() + 1; token < tokens.end(); ++token) {
        const std::string& before = (token - 1)->text;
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
