#include "compile/tokens.h"

#include <algorithm>

#include "core/text.h"

namespace easel::compile {
namespace {

constexpr std::size_t none = std::string_view::npos;

bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// 0 unless `text` starts with a backslash that joins two lines.
std::size_t splice_length(std::string_view text) {
    const std::size_t end = text.starts_with('\\') ? text.find_first_not_of(" \t\r", 1) : none;
    return end != none && text[end] == '\n' ? end + 1 : 0;
}

/// Of the blank, splice or comment that `text` starts with; 0 if it starts with none.
std::size_t space_length(std::string_view text) {
    if (text.empty()) return 0;
    if (text[0] == ' ' || (text[0] >= '\t' && text[0] <= '\r')) return 1;
    if (text.starts_with("/*")) return text.find("*/", 2) == none ? 0 : text.find("*/", 2) + 2;
    if (!text.starts_with("//")) return splice_length(text);
    std::size_t end = 2;
    while (end < text.size() && text[end] != '\n') end += std::max<std::size_t>(1, splice_length(text.substr(end)));
    return end;
}

/// A quote that is never closed, as in the prose of an `#if 0`, ends with its line.
std::size_t literal_length(std::string_view text, char close) {
    std::size_t end = 1;
    while (end < text.size() && text[end] != close && text[end] != '\n')
        end += text[end] == '\\' ? std::max<std::size_t>(2, splice_length(text.substr(end))) : 1;
    return end < text.size() && text[end] == close ? end + 1 : std::min(end, text.size());
}

std::size_t token_length(std::string_view text) {
    if (text.empty()) return 0;
    if (text[0] == '"' || text[0] == '\'') return literal_length(text, text[0]);
    if (const std::size_t open = text.starts_with("R\"") ? text.find_first_of("(\" \n", 2) : none;
        open != none && text[open] == '(') {
        const std::string close = ")" + std::string(text.substr(2, open - 2)) + "\"";
        return std::min(text.find(close), text.size() - close.size()) + close.size();
    }
    if (!is_word_char(text[0])) return text.starts_with("...") ? 3 : (text.starts_with("##") ? 2 : 1);
    const auto goes_on = [&](char c) { return is_word_char(c) || (is_digit(text[0]) && (c == '.' || c == '\'')); };
    return std::ranges::find_if_not(text, goes_on) - text.begin();
}

}  // namespace

bool Token::is_name() const { return !text.empty() && is_word_char(text[0]) && !is_digit(text[0]); }

Tokens tokenize(std::string_view text, int file) {
    Tokens tokens;
    for (int line = 1; tokens.empty() || !tokens.back().text.empty();) {
        bool starts_line = tokens.empty();
        std::size_t start = 0;
        for (std::size_t length = space_length(text); length > 0; length = space_length(text.substr(start))) {
            starts_line = starts_line || text[start] == '\n';
            start += length;
        }
        const std::string_view space = text.substr(0, start);
        text.remove_prefix(start);
        const bool is_header = text.starts_with('<') && tokens.size() >= 2 && tokens.back() == "include" &&
                               tokens[tokens.size() - 2] == "#";
        const std::string_view word = text.substr(0, is_header ? literal_length(text, '>') : token_length(text));
        text.remove_prefix(word.size());
        line += static_cast<int>(std::ranges::count(space, '\n'));
        tokens.push_back({std::string(word), file, line, space, starts_line || word.empty()});
        line += static_cast<int>(std::ranges::count(word, '\n'));
    }
    return tokens;
}

std::vector<TokenSpan> logical_lines(TokenSpan tokens) {
    std::vector<TokenSpan> lines;
    for (std::size_t start = 0, end = 1; end < tokens.size(); ++end) {
        if (!tokens[end].starts_line) continue;
        lines.push_back(tokens.subspan(start, end - start));
        start = end;
    }
    return lines;
}

std::string_view directive_of(TokenSpan line) {
    return line.size() > 1 && line[0] == "#" ? std::string_view(line[1].text) : "";
}

Tokens without_directives(Tokens tokens) {
    Tokens code;
    code.reserve(tokens.size());
    const char* start = tokens[0].space.data();
    bool in_directive = false;
    for (Token& token : tokens) {
        if (token.starts_line) in_directive = token == "#";
        if (in_directive) continue;
        token.space = {start, token.space.data() + token.space.size()};
        start += token.space.size() + token.text.size();
        code.push_back(std::move(token));
    }
    return code;
}

std::string header_name(TokenSpan tokens) {
    const std::string text = spelled(tokens, Spacing::as_written);
    if (!text.starts_with('"') && !text.starts_with('<')) return "";
    const std::size_t end = text.find(text[0] == '<' ? '>' : '"', 1);
    return end != none && end > 1 ? text.substr(0, end + 1) : "";
}

std::size_t closing(TokenSpan tokens, std::size_t open) {
    int depth = 0;
    for (std::size_t i = open; i < tokens.size(); ++i) {
        depth += static_cast<int>(contains("([{", tokens[i].text)) - static_cast<int>(contains(")]}", tokens[i].text));
        if (depth <= 0) return i;
    }
    return tokens.size();
}

TokenSpan enclosed(TokenSpan tokens, std::size_t open) {
    const std::size_t end = closing(tokens, open);
    return end > open ? tokens.subspan(open + 1, end - open - 1) : TokenSpan{};
}

std::vector<TokenSpan> split_at(TokenSpan tokens, std::string_view separator) {
    std::vector<TokenSpan> parts;
    std::size_t start = 0;
    for (std::size_t i = 0; i < tokens.size(); i = closing(tokens, i) + 1) {
        if (tokens[i] != separator) continue;
        parts.push_back(tokens.subspan(start, i - start));
        start = i + 1;
    }
    if (start < tokens.size()) parts.push_back(tokens.subspan(start));
    return parts;
}

std::string spelled(TokenSpan tokens, Spacing spacing) {
    std::string text;
    for (const Token& token : tokens) {
        if (!text.empty() && (spacing == Spacing::even || !token.space.empty())) text += ' ';
        text += token.text;
    }
    return text;
}

}  // namespace easel::compile
