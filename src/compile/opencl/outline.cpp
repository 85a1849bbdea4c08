#include "compile/opencl/outline.h"

#include <algorithm>
#include <set>

#include "core/hash.h"
#include "core/text.h"

namespace easel::compile::opencl {
namespace {

/// OpenCL's qualifiers may be written with two underscores in front.
std::string_view keyword(const Token& token) {
    return std::string_view(token.text).substr(token.text.starts_with("__") ? 2 : 0);
}

bool is_qualifier(const Token& token) {
    return is_one_of(keyword(token), {"const", "volatile", "restrict", "restrict__", "static", "inline", "inline__",
                                      "extern", "typedef", "kernel", "global", "local", "constant", "private",
                                      "generic", "read_only", "write_only", "read_write"});
}

std::size_t position(TokenSpan tokens, std::string_view text) {
    std::size_t at = 0;
    while (at < tokens.size() && tokens[at] != text) at = closing(tokens, at) + 1;
    return std::min(at, tokens.size());
}

Tokens without_attributes(TokenSpan tokens) {
    Tokens plain;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        if (is_one_of(tokens[i].text, {"__attribute__", "__attribute", "_Pragma"})) {
            i = closing(tokens, i + 1);
        } else {
            plain.push_back(tokens[i]);
        }
    }
    return plain;
}

bool is_function_head(TokenSpan tokens) {
    const Tokens head = without_attributes(tokens);
    return !head.empty() && head.back() == ")" && position(head, "=") == head.size();
}

/// As in `unsigned short int`.
std::string integer_name(const std::string& words) {
    std::string name = "int";
    for (const char* size : {"char", "short", "long"}) {
        if (contains(words, size)) name = size;
    }
    return contains(words, "unsigned") ? "u" + name : name;
}

void note_index(const Token& call, TokenSpan arguments, plugin::Uses& uses) {
    if (call == "get_global_linear_id") {
        uses.block_size = true;
        uses.thread_axes |= 1U;
        uses.block_axes |= 1U;
    }
    uses.block_size = uses.block_size || call == "get_global_id" || call == "get_local_size";
    const bool by_thread = call == "get_global_id" || call == "get_local_id";
    const bool by_block = call == "get_global_id" || call == "get_group_id";
    if (!by_thread && !by_block) return;
    while (arguments.size() > 2 && arguments[0] == "(" && closing(arguments, 0) + 1 == arguments.size())
        arguments = enclosed(arguments, 0);
    const bool is_literal = arguments.size() == 1 && contains("012", arguments[0].text.substr(0, 1));
    const unsigned axes = is_literal ? 1U << static_cast<unsigned>(arguments[0].text[0] - '0') : 7U;
    if (by_thread) uses.thread_axes |= axes;
    if (by_block) uses.block_axes |= axes;
}

void note_uses(TokenSpan body, plugin::Uses& uses) {
    for (std::size_t i = 0; i + 1 < body.size(); ++i) {
        const std::string& word = body[i].text;
        uses.shared_memory = uses.shared_memory || keyword(body[i]) == "local";
        if (body[i + 1] != "(") continue;
        if (word.starts_with("get_")) note_index(body[i], enclosed(body, i + 1), uses);
        uses.cooperation = uses.cooperation || word == "barrier" || word.starts_with("work_group_") ||
                           word.starts_with("sub_group_") || word.starts_with("async_work_group_");
        uses.printing = uses.printing || word == "printf";
        uses.float_textures = uses.float_textures || word == "read_imagef";
        uses.integer_textures = uses.integer_textures || word == "read_imagei" || word == "read_imageui";
    }
}

}  // namespace

Outline::Outline(TokenSpan code) {
    std::size_t start = 0;
    for (std::size_t i = 0; i < code.size(); ++i) {
        const bool ends = code[i] == ";" || (code[i] == "{" && is_function_head(code.subspan(start, i - start)));
        i = std::min(closing(code, i), code.size() - 1);
        if (!ends) continue;
        add(code.subspan(start, i + 1 - start));
        start = i + 1;
    }
}

void Outline::add(TokenSpan declaration) {
    const std::size_t index = declarations_.size();
    declarations_.emplace_back(declaration.begin(), declaration.end());
    const Tokens plain = without_attributes(declaration);
    const TokenSpan tokens = plain;
    if (const std::size_t open = position(tokens, "("); declaration.back() == "}" && open > 0 && open < tokens.size()) {
        const std::vector<Declarator> head = declarators(tokens.first(open));
        const TokenSpan body = enclosed(tokens, position(tokens, "{"));
        Definition function{.name = tokens[open - 1],
                            .result = head.empty() ? CType{} : head[0].type,
                            .body = {body.begin(), body.end()}};
        for (const TokenSpan parameter : split_at(enclosed(tokens, open), ",")) {
            if (parameter.size() == 1 && parameter[0] == "void") break;
            function.parameters.push_back(declarators(parameter)[0]);
            function.parameter_tokens.emplace_back(parameter.begin(), parameter.end());
        }
        declared_.emplace(function.name.text, index);
        functions_.emplace(tokens[open - 1].text, std::move(function));
        return;
    }
    if (tokens.size() < 2) return;
    for (const Declarator& declarator : declarators(tokens.first(tokens.size() - 1))) {
        if (position(tokens, "typedef") < tokens.size()) typedefs_[declarator.name] = declarator.type;
        declared_.emplace(declarator.name, index);
    }
    const bool is_enum = position(tokens, "enum") < tokens.size();
    for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
        if (tokens[i].is_name() && (tokens[i + 1] == "{" || (is_enum && contains("=,}", tokens[i + 1].text))) &&
            !is_one_of(tokens[i].text, {"struct", "union", "enum"})) {
            declared_.emplace(tokens[i].text, index);
        }
    }
}

std::size_t Outline::take_record(TokenSpan tokens, std::size_t at, CType& type) {
    const std::string& kind = tokens[at].text;
    const bool is_named = at + 1 < tokens.size() && tokens[at + 1].is_name();
    type.spelling = kind + " " + (is_named ? tokens[++at].text : std::to_string(++unnamed_records_));
    type.base = kind == "enum" ? "int" : type.spelling;
    if (at + 1 >= tokens.size() || tokens[at + 1] != "{") return at;
    if (kind != "enum") {
        std::vector<Declarator> fields;
        for (const TokenSpan line : split_at(enclosed(tokens, at + 1), ";")) {
            if (!line.empty()) std::ranges::copy(declarators(line), std::back_inserter(fields));
        }
        if (kind == "union" || std::ranges::count(fields, "", &Declarator::name) > 0) fields.clear();
        records_[type.base] = std::move(fields);
    }
    return std::min(closing(tokens, at + 1), tokens.size() - 1);
}

CType Outline::take_specifiers(TokenSpan& tokens) {
    CType type;
    std::string integer_words;
    std::size_t at = 0;
    for (; at < tokens.size() && tokens[at].is_name(); ++at) {
        const std::string& word = tokens[at].text;
        if (is_qualifier(tokens[at])) continue;
        if (is_one_of(word, {"signed", "unsigned", "char", "short", "int", "long"})) {
            integer_words += word;
            type.spelling = type.base = integer_name(integer_words);
        } else if (!type.base.empty()) {
            break;
        } else if (is_one_of(word, {"struct", "union", "enum"})) {
            at = take_record(tokens, at, type);
        } else {
            const auto known = typedefs_.find(word);
            type = known != typedefs_.end() ? known->second : CType{.base = word == "size_t" ? "ulong" : word};
            type.spelling = word;
            type.spelled_as_pointer = type.pointers > 0;
        }
    }
    for (std::size_t i = 0; i < at; i = closing(tokens, i) + 1) {
        const std::string_view word = keyword(tokens[i]);
        type.is_read_only = type.is_read_only || (is_one_of(word, {"const", "constant"}) && !type.spelled_as_pointer);
        type.is_local = type.is_local || word == "local";
        type.is_writable_image = type.is_writable_image || is_one_of(word, {"write_only", "read_write"});
    }
    tokens = tokens.subspan(at);
    return type;
}

std::vector<Declarator> Outline::declarators(TokenSpan tokens) {
    const CType base = take_specifiers(tokens);
    std::vector<Declarator> all;
    for (const TokenSpan part : split_at(tokens, ",")) {
        Declarator& declarator = all.emplace_back(Declarator{"", base});
        for (std::size_t i = 0; i < part.size() && part[i] != "="; i = closing(part, i) + 1) {
            if (part[i] == "*") {
                ++declarator.type.pointers;
            } else if (part[i] == "[") {
                ++declarator.type.array_rank;
            } else if (part[i] == "(") {
                // As in `float (*rows)[4]`: the name is inside, and the type is not one that can be described.
                for (const Token& token : enclosed(part, i))
                    declarator.name = token.is_name() ? token.text : declarator.name;
                declarator.type.base.clear();
            } else if (!part[i].is_name()) {
                declarator.type.base.clear();
            } else if (!is_qualifier(part[i])) {
                declarator.name = part[i].text;
            }
        }
    }
    if (all.empty()) all.push_back({"", base});
    return all;
}

const Definition* Outline::function(const std::string& name) const {
    const auto found = functions_.find(name);
    return found != functions_.end() ? &found->second : nullptr;
}

const std::vector<Declarator>* Outline::record(const std::string& base) const {
    const auto found = records_.find(base);
    return found != records_.end() ? &found->second : nullptr;
}

void Outline::describe(plugin::Function& function) const {
    std::set<std::string> seen{function.name, ""};
    std::string code;
    for (std::vector<std::string> pending{function.name}; !pending.empty();) {
        const std::string name = std::move(pending.back());
        pending.pop_back();
        for (auto [entry, end] = declared_.equal_range(name); entry != end; ++entry) {
            const Tokens& tokens = declarations_[entry->second];
            code += spelled(tokens);
            if (tokens.back() == "}") note_uses(tokens, function.uses);
            for (std::size_t i = 0; i < tokens.size(); ++i) {
                // A variable may have the name of a function that is never called.
                const bool is_call = i + 1 < tokens.size() && tokens[i + 1] == "(";
                if (!tokens[i].is_name() || (functions_.contains(tokens[i].text) && !is_call)) continue;
                if (seen.insert(tokens[i].text).second) pending.push_back(tokens[i].text);
            }
        }
    }
    function.code_hash = hash_hex(code);
}

std::optional<Scalar> Outline::image_numbers(const Definition& function, std::size_t parameter, int depth) const {
    const TokenSpan body = function.body;
    if (parameter >= function.parameters.size() || depth > 16) return std::nullopt;
    for (std::size_t i = 0; i + 1 < body.size(); ++i) {
        if (body[i + 1] != "(") continue;
        const std::string& call = body[i].text;
        const std::vector<TokenSpan> arguments = split_at(enclosed(body, i + 1), ",");
        for (std::size_t index = 0; index < arguments.size(); ++index) {
            const TokenSpan argument = arguments[index];
            const bool bracketed = argument.size() == 3 && argument[0] == "(";
            if (spelled(bracketed ? enclosed(argument, 0) : argument) != function.parameters[parameter].name) continue;
            if (const Definition* callee = this->function(call)) {
                if (const std::optional<Scalar> found = image_numbers(*callee, index, depth + 1)) return found;
            } else if (call.starts_with("read_image") || call.starts_with("write_image")) {
                if (call.ends_with("ui")) return Scalar::u32;
                return call.ends_with('i') ? Scalar::i32 : Scalar::f32;
            }
        }
    }
    return std::nullopt;
}

}  // namespace easel::compile::opencl
