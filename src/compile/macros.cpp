#include "compile/macros.h"

#include <algorithm>

namespace easel::compile {
namespace {

bool opens_call(const Tokens& pending) {
    const auto next = std::find_if(pending.rbegin(), pending.rend(), [](const Token& t) { return t != ""; });
    return next != pending.rend() && *next == "(";
}

}  // namespace

void Macros::obey(TokenSpan line) {
    if (line.size() < 3 || (directive_of(line) != "define" && directive_of(line) != "undef")) return;
    macros_.erase(line[2].text);
    if (line[1] == "undef") return;
    Macro& macro = macros_[line[2].text] = {.body = line.subspan(3)};
    if (macro.body.empty() || macro.body[0] != "(" || !macro.body[0].space.empty()) return;
    macro.parameters.emplace();
    for (const TokenSpan parameter : split_at(enclosed(line, 3), ",")) {
        if (parameter.empty()) continue;
        macro.parameters->push_back(parameter[0] == "..." ? "__VA_ARGS__" : parameter[0].text);
        macro.variadic = parameter.back() == "...";
    }
    macro.body = line.subspan(std::min(line.size(), closing(line, 3) + 1));
}

Tokens Macros::expand(TokenSpan tokens) {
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
            if (!part->text.empty()) pending.push_back({std::move(part->text), token->file, token->line, part->space});
        }
    }
    return done;
}

std::optional<Token> Macros::take(Tokens& pending) {
    while (!pending.empty()) {
        Token token = std::move(pending.back());
        pending.pop_back();
        if (!token.text.empty()) return token;
        active_.pop_back();
    }
    return std::nullopt;
}

Macros::Arguments Macros::take_arguments(Tokens& pending, const Macro& macro) {
    const std::vector<std::string>& names = *macro.parameters;
    Arguments arguments;
    for (const std::string& name : names) arguments[name];
    take(pending);
    std::size_t index = 0;
    for (int depth = 0; std::optional<Token> token = take(pending);) {
        depth += static_cast<int>(*token == "(") - static_cast<int>(*token == ")");
        if (depth < 0) return arguments;
        if (depth == 0 && *token == "," && !(macro.variadic && index + 1 == names.size())) {
            ++index;
        } else if (index < names.size()) {
            arguments[names[index]].push_back(std::move(*token));
        }
    }
    // The call is never closed. Its arguments could hold the macro that opened it, and so expand for ever.
    return {};
}

Tokens Macros::substitute(const Macro& macro, const Arguments& arguments) {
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
        part[0].space = body[i].space;
        if (i > 0 && body[i - 1] == "#") {
            result.back().text = '"' + spelled(part, Spacing::as_written) + '"';
            continue;
        }
        const bool joins = pasted && result.back() != ",";
        if (joins) result.back().text += part[0].text;
        result.insert(result.end(), part.begin() + (joins ? 1 : 0), part.end());
    }
    return result;
}

}  // namespace easel::compile
