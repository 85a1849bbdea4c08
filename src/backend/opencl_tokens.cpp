#include "backend/opencl_tokens.h"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "core/text.h"

namespace easel::backend::opencl {
namespace {

constexpr std::size_t none = std::string_view::npos;

bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// A quote that is never closed, as in the prose of an `#if 0`, ends with its line.
std::size_t end_of_literal(std::string_view text, std::size_t start) {
    std::size_t at = start + 1;
    while (at < text.size() && text[at] != text[start] && text[at] != '\n') at += text[at] == '\\' ? 2 : 1;
    return at < text.size() && text[at] == text[start] ? at + 1 : std::min(at, text.size());
}

std::size_t end_of_token(std::string_view text, std::size_t at) {
    if (text[at] == '"' || text[at] == '\'') return end_of_literal(text, at);
    for (const std::string_view mark : {"...", "##"}) {
        if (text.substr(at).starts_with(mark)) return at + mark.size();
    }
    if (!is_word_char(text[at])) return at + 1;
    const bool number = is_digit(text[at]);
    while (at < text.size() && (is_word_char(text[at]) || (number && text[at] == '.'))) ++at;
    return at;
}

struct Macro {
    std::optional<std::vector<std::string>> parameters;
    bool variadic = false;
    TokenSpan body;
};

class Expander {
public:
    /// `line` is a `#define` or an `#undef`.
    void obey(TokenSpan line) {
        macros_.erase(line[2].text);
        if (line[1] == "undef") return;
        Macro& macro = macros_[line[2].text] = {.body = line.subspan(3)};
        if (macro.body.empty() || macro.body[0] != "(" || macro.body[0].follows_space) return;
        macro.parameters.emplace();
        for (const TokenSpan parameter : split_at(enclosed(line, 3), ",")) {
            if (parameter.empty()) continue;
            macro.parameters->push_back(parameter[0] == "..." ? "__VA_ARGS__" : parameter[0].text);
            macro.variadic = parameter.back() == "...";
        }
        macro.body = line.subspan(std::min(line.size(), closing(line, 3) + 1));
    }

    Tokens expand(const Tokens& tokens) {
        // The next token is last. An empty one marks the end of a macro's replacement.
        Tokens pending(tokens.rbegin(), tokens.rend());
        Tokens done;
        while (std::optional<Token> token = take(pending)) {
            const auto found = macros_.find(token->text);
            if (found == macros_.end() || std::ranges::count(active_, token->text) > 0 ||
                (found->second.parameters && !opens_call(pending))) {
                done.push_back(std::move(*token));
                continue;
            }
            const Macro& macro = found->second;
            Tokens replacement = substitute(macro, macro.parameters ? take_arguments(pending, macro) : Arguments{});
            active_.push_back(token->text);
            pending.emplace_back();
            for (auto part = replacement.rbegin(); part != replacement.rend(); ++part) {
                if (!part->text.empty()) pending.push_back({std::move(part->text), token->file, token->line});
            }
        }
        return done;
    }

private:
    using Arguments = std::map<std::string, Tokens>;

    std::optional<Token> take(Tokens& pending) {
        while (!pending.empty()) {
            Token token = std::move(pending.back());
            pending.pop_back();
            if (!token.text.empty()) return token;
            active_.pop_back();
        }
        return std::nullopt;
    }

    static bool opens_call(const Tokens& pending) {
        const auto next = std::find_if(pending.rbegin(), pending.rend(), [](const Token& t) { return t != ""; });
        return next != pending.rend() && *next == "(";
    }

    Arguments take_arguments(Tokens& pending, const Macro& macro) {
        const std::vector<std::string>& names = *macro.parameters;
        Arguments arguments;
        for (const std::string& name : names) arguments[name];
        take(pending);
        std::size_t index = 0;
        for (int depth = 0; std::optional<Token> token = take(pending);) {
            depth += static_cast<int>(*token == "(") - static_cast<int>(*token == ")");
            if (depth < 0) break;
            if (depth == 0 && *token == "," && !(macro.variadic && index + 1 == names.size())) {
                ++index;
            } else if (index < names.size()) {
                arguments[names[index]].push_back(std::move(*token));
            }
        }
        return arguments;
    }

    Tokens substitute(const Macro& macro, const Arguments& arguments) {
        const TokenSpan body = macro.body;
        Tokens result;
        for (std::size_t i = 0; i < body.size(); ++i) {
            if (body[i] == "##") continue;
            const bool pasted = i > 0 && body[i - 1] == "##" && !result.empty();
            const bool raw = pasted || (i + 1 < body.size() && body[i + 1] == "##");
            Tokens part{body[i]};
            if (const auto found = arguments.find(body[i].text); found != arguments.end())
                part = raw ? found->second : expand(found->second);
            if (part.empty()) part.emplace_back();
            if (i > 0 && body[i - 1] == "#") {
                result.back().text = '"' + spelled(part) + '"';
                continue;
            }
            const bool joins = pasted && result.back() != ",";
            if (joins) result.back().text += part[0].text;
            result.insert(result.end(), part.begin() + (joins ? 1 : 0), part.end());
        }
        return result;
    }

    std::map<std::string, Macro> macros_;
    std::vector<std::string> active_;
};

}  // namespace

bool Token::is_name() const { return !text.empty() && is_word_char(text[0]) && !is_digit(text[0]); }

std::string without_comments(std::string_view raw) {
    const std::string unix_text = replace_all(replace_all(without_bom(raw), "\r\n", "\n"), "\r", "\n");
    const std::string_view text = unix_text;
    std::string result;
    for (std::size_t at = 0; at < text.size();) {
        std::size_t end = none;
        if (text.substr(at).starts_with("//")) {
            end = at;
            while (end < text.size() && (text[end] != '\n' || text[end - 1] == '\\')) ++end;
        } else if (text.substr(at).starts_with("/*") && text.find("*/", at + 2) != none) {
            end = text.find("*/", at + 2) + 2;
        }
        if (end == none) {
            end = end_of_token(text, at);
            result += text.substr(at, end - at);
        } else {
            // A comment does not end a directive, however many lines it has.
            result += ' ';
            for (const char c : text.substr(at, end - at)) result += c == '\n' ? "\\\n " : "";
        }
        at = end;
    }
    return result;
}

Tokens tokenize(std::string_view text, int file, int line) {
    Tokens tokens;
    bool spaced = false;
    for (std::size_t at = 0, end = 0; at < text.size(); at = end) {
        end = end_of_token(text, at);
        const bool is_space = contains(" \t\n\f\v\\", text.substr(at, 1));
        if (!is_space) tokens.push_back({std::string(text.substr(at, end - at)), file, line, spaced});
        line += text[at] == '\n' ? 1 : 0;
        spaced = is_space;
    }
    return tokens;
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

std::string spelled(TokenSpan tokens) {
    std::string text;
    for (const Token& token : tokens) text.append(text.empty() ? "" : " ").append(token.text);
    return text;
}

Tokens expand_macros(const std::vector<TokenSpan>& lines) {
    Expander expander;
    Tokens done;
    Tokens run;
    const auto flush = [&] { std::ranges::move(expander.expand(std::exchange(run, {})), std::back_inserter(done)); };
    for (const TokenSpan line : lines) {
        if (line.empty() || line[0] != "#") {
            run.insert(run.end(), line.begin(), line.end());
        } else if (line.size() > 2 && (line[1] == "define" || line[1] == "undef")) {
            flush();
            expander.obey(line);
        }
    }
    flush();
    return done;
}

}  // namespace easel::backend::opencl
