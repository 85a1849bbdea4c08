#include "compile/tokens.h"

#include <algorithm>

#include "core/text.h"

namespace easel::compile {
namespace {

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

/// 0 unless `text` starts with a backslash that joins two lines.
std::size_t splice_length(std::string_view text) {
    return text.starts_with("\\\n") ? 2 : (text.starts_with("\\\r\n") ? 3 : 0);
}

/// 0 unless `text` starts with a comment.
std::size_t comment_length(std::string_view text) {
    if (text.starts_with("/*")) return std::min(text.find("*/", 2), text.size() - 2) + 2;
    if (!text.starts_with("//")) return 0;
    std::size_t end = 2;
    while (end < text.size() && text[end] != '\n') end += std::max<std::size_t>(1, splice_length(text.substr(end)));
    return end;
}

std::size_t directive_length(std::string_view text) {
    std::size_t end = 1;
    while (end < text.size() && text[end] != '\n') {
        const std::string_view rest = text.substr(end);
        end += std::max({token_length(rest), comment_length(rest), splice_length(rest)});
    }
    return end;
}

}  // namespace

Tokens tokenize(std::string_view text) {
    Tokens tokens;
    std::size_t start = 0;
    while ((start = text.find_first_not_of(" \t\r\n\f", start)) != std::string_view::npos) {
        const std::string_view rest = text.substr(start);
        if (const std::size_t skipped = comment_length(rest) + splice_length(rest); skipped > 0) {
            start += skipped;
        } else if (rest[0] == '#' && (contains(text.substr(0, start), "\n") || tokens.code.empty())) {
            start += tokens.directives.emplace_back(rest.substr(0, directive_length(rest))).size();
        } else {
            const std::size_t length = token_length(rest);
            tokens.code.push_back({text.substr(0, start), std::string(rest.substr(0, length))});
            text = rest.substr(length);
            start = 0;
        }
    }
    tokens.code.push_back({text, ""});
    return tokens;
}

}  // namespace easel::compile
