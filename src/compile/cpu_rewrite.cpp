#include "compile/cpu_rewrite.h"

#include <algorithm>

#include "compile/tokens.h"
#include "core/text.h"

namespace easel::compile {
namespace {

using Position = Tokens::iterator;

bool spells(Position at, Position end, std::string_view marks) {
    return std::ranges::all_of(marks,
                               [&](char mark) { return at != end && (at++)->text == std::string_view(&mark, 1); });
}

/// From a closing bracket to the one that opens it.
Position opening(Position close, Position begin) {
    const std::string_view pair = *close == ">" ? "<>" : (*close == ")" ? "()" : "[]");
    for (int depth = 0; close != begin; --close) {
        if (pair == "<>" && *close == ")") close = opening(close, begin);
        depth += static_cast<int>(*close == pair.substr(1)) - static_cast<int>(*close == pair.substr(0, 1));
        if (depth == 0) break;
    }
    return close;
}

/// The first token of the kernel that a `<<<` follows: a name with its namespaces and template arguments, or an
/// expression that gives a pointer.
Position start_of_callee(Position open, Position begin) {
    const auto is_identifier = [](const Token& token) {
        return token.is_name() &&
               !is_one_of(token.text, {"else", "do", "return", "if", "for", "while", "switch", "case", "default"});
    };
    Position start = open;
    while (start - begin > 3) {
        const Position last = start - 1;
        if (*last == ">" || *last == "]" || *last == ")") {
            start = opening(last, begin);
            if (*last == ")" && (start == begin || !is_identifier(*(start - 1)))) break;
            continue;
        }
        if (!is_identifier(*last)) break;
        start = last;
        const bool follows_two_marks = spells(start - 2, start, "::") || spells(start - 2, start, "->");
        if (!follows_two_marks && *(start - 1) != ".") break;
        start -= follows_two_marks ? 2 : 1;
        if (*start == ":" && *(start - 1) != ">" && !is_identifier(*(start - 1))) break;
    }
    return start;
}

Position partner_of(Position open, Position end) { return open + static_cast<std::ptrdiff_t>(closing({open, end}, 0)); }

void rewrite_launch(Position open, Position begin, Position end, HostCode host_code) {
    Position close = open;
    while (close != end && *close != ";" && !spells(close, end, ">>>(")) ++close;
    if (close == end || *close == ";") return;
    const Position last = partner_of(close + 3, end);
    if (host_code != HostCode::never_runs && last != end) {
        std::string configuration;
        for (const Token& token : std::span(open + 3, close))
            configuration += (token.space.empty() ? "" : " ") + token.text;
        start_of_callee(open, begin)->text.insert(0, "(easel_cpu::Configuration(" + configuration + "), ");
        last->text += ")";
    }
    for (Token& token : std::span(open, close + 3)) token.text.clear();
}

void rewrite_kernel(Position mark, Position end) {
    mark->text.clear();
    while (mark != end && *mark != "{" && *mark != ";") mark = *mark == "(" ? partner_of(mark, end) : mark + 1;
    const Position last = mark != end && *mark == "{" ? partner_of(mark, end) : end;
    if (last == end) return;
    mark->text += " easel_cpu::run_kernel([=]() mutable {";
    last->text += "); }";
}

/// Whether a `__device__`, `__constant__` or `__managed__` starts the definition of a variable that is not static.
bool is_global_variable(Position mark, Position begin, Position end) {
    const auto has_linkage = [](const Token& token) {
        return is_one_of(token.text, {"static", "extern", "inline", "operator", "]"});
    };
    for (Position before = mark; before != begin && !is_one_of(before->text, {";", "{", "}", ":", ">"}); --before) {
        if (has_linkage(*before)) return false;
    }
    for (int angles = 0; mark != end && !has_linkage(*mark); ++mark) {
        angles += static_cast<int>(*mark == "<") - static_cast<int>(*mark == ">");
        if (angles == 0 && is_one_of(mark->text, {"(", ";", "=", "[", "{"})) return *mark != "(";
    }
    return false;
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

std::string rewrite_for_cpu(std::string_view preprocessed, HostCode host_code) {
    Tokens tokens = without_directives(tokenize(preprocessed));
    for (auto token = tokens.begin(); token < tokens.end(); ++token) {
        const std::string_view before = token == tokens.begin() ? std::string_view() : (token - 1)->text;
        if (before != "operator" && spells(token, tokens.end(), "<<<"))
            rewrite_launch(token, tokens.begin(), tokens.end(), host_code);
        if (token->text == "__global__") rewrite_kernel(token, tokens.end());
        if (is_one_of(token->text, {"__device__", "__constant__", "__managed__"}))
            token->text =
                host_code == HostCode::runs && is_global_variable(token, tokens.begin(), tokens.end()) ? "static" : "";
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
