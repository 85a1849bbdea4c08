#include "compile/host_outline.h"

#include <algorithm>

#include "compile/declarations.h"
#include "core/files.h"
#include "core/text.h"
#include "plugin/binder.h"

namespace easel::compile {
namespace {

using Kind = OutlinedFunction::Kind;

constexpr const char* launch_word = "<<<";

void add_words(TokenSpan tokens, Words& words) {
    int angles = 0;
    for (const Token& token : tokens) {
        angles = token == "<" ? angles + 1 : 0;
        if (angles == 3) words.insert(launch_word);
        if (token.is_name() || token == "##") words.insert(token.text);
    }
}

/// Adds whatever the words lead to.
void close_over(Words& words, const std::map<std::string, Words>& links) {
    for (std::vector<std::string> open(words.begin(), words.end()); !open.empty();) {
        const auto found = links.find(open.back());
        open.pop_back();
        if (found == links.end()) continue;
        std::ranges::copy_if(found->second, std::back_inserter(open),
                             [&](const std::string& word) { return words.insert(word).second; });
    }
}

/// A template's arguments and the namespaces are left off.
std::string last_word(std::string_view name) {
    return std::string(plugin::unqualified(name.substr(0, name.find('<'))));
}

/// The position of the name of the function that the tokens define.
std::optional<std::size_t> defined_function(const Declaration& declaration) {
    const TokenSpan tokens = declaration.tokens;
    if (declaration.names.empty() || tokens.size() < 5) return std::nullopt;
    std::optional<std::size_t> name;
    for (std::size_t at = 1; at < tokens.size() && tokens[at] != ";"; ++at) {
        if (tokens[at] == "{") return tokens[at - 1] == "=" ? std::nullopt : name;
        if (tokens[at] != "(") continue;
        if (at > 1 && std::ranges::count(declaration.names, tokens[at - 1].text) > 0) name = at - 1;
        at = closing(tokens, at);
    }
    return std::nullopt;
}

void describe_parameters(TokenSpan list, OutlinedFunction& function) {
    function.parameters = spelled(list, Spacing::as_written);
    for (const TokenSpan parameter : split_at(list, ",")) {
        const auto star =
            std::ranges::find_if(parameter, [](const Token& token) { return token == "*" || token == "["; });
        const auto is_const = [](const Token& token) { return token == "const"; };
        if (star != parameter.end() && std::none_of(parameter.begin(), star, is_const)) function.takes_pointer = true;
        for (const Token& token : parameter) {
            const bool is_handle = token.text.starts_with("cudaGraphicsResource") || token == "GLFWwindow" ||
                                   (token == "GLuint" && star == parameter.end());
            if (is_handle && function.gl_handle.empty()) function.gl_handle = token.text;
        }
    }
}

void note_writes(TokenSpan tokens, OutlinedFunction& function) {
    for (std::size_t at = 1; at + 2 < tokens.size(); ++at) {
        const Token& before = tokens[at - 1];
        if (!tokens[at].is_name() || before == "." || before == ">") continue;
        const bool is_assigned = tokens[at + 1] == "=" && tokens[at + 2] != "=";
        const bool follows_type = before.is_name() && before != "return" && before != "else";
        if (follows_type || before == "&" || (before == "*" && is_assigned)) {
            function.may_define.insert(tokens[at].text);
        } else if (is_assigned) {
            function.assigns.insert(tokens[at].text);
        }
    }
}

}  // namespace

HostOutline::HostOutline(const Sources& sources) : own_files_(sources.code.files) {
    std::ranges::copy(sources.code.linked_files, std::back_inserter(own_files_));
    std::vector<Tokens> files;
    files.reserve(sources.files.size());
    for (const SourceFile& file : sources.files) read_macros(files.emplace_back(tokenize(without_bom(file.text))));
    mentions_ = macros_;
    for (std::size_t i = 0; i < files.size(); ++i) {
        Tokens code = without_directives(std::move(files[i]));
        read_declarations(sources.files[i].path, code);
    }
}

void HostOutline::read_macros(TokenSpan tokens) {
    for (const TokenSpan line : logical_lines(tokens)) {
        if (line.size() > 2 && directive_of(line) == "define") add_words(line.subspan(3), macros_[line[2].text]);
    }
}

Words HostOutline::expanded(TokenSpan tokens) const {
    Words words;
    add_words(tokens, words);
    close_over(words, macros_);
    return words;
}

void HostOutline::read_declarations(const fs::path& file, Tokens& tokens) {
    std::vector<std::string> scopes;
    for (const Declaration& declaration : split_declarations(tokens)) {
        const TokenSpan all = declaration.tokens;
        if (all.back() == "{") {
            const auto keyword = std::ranges::find(all, "namespace", &Token::text);
            std::string& scope = scopes.emplace_back();
            for (auto part = keyword; part != all.end(); ++part) {
                if (part != keyword && part->is_name()) scope += *namespaces_.insert(part->text).first + "::";
            }
        } else if (all.size() == 1 && all[0] == "}" && !scopes.empty()) {
            scopes.pop_back();
        }
        const Words words = expanded(all);
        all_words_.insert(words.begin(), words.end());
        for (const std::string& name : declaration.names) mentions_[name].insert(words.begin(), words.end());

        const std::optional<std::size_t> at = defined_function(declaration);
        const auto has = [&](const char* word) { return words.contains(word); };
        if (!at) {
            const bool is_variable =
                std::ranges::count(all, "(", &Token::text) + std::ranges::count(all, "{", &Token::text) == 0;
            if (is_variable && !has("const") && !has("constexpr") && !has("typedef") && !has("using"))
                variables_.insert(declaration.names.begin(), declaration.names.end());
            for (std::size_t i = 1; i < all.size(); ++i) {
                if (all[i] == "=") initialized_.insert(all[i - 1].text);
            }
            if (has("__constant__")) constants_.insert(declaration.names.begin(), declaration.names.end());
            if (is_variable && has("extern") && (has("__device__") || has("__constant__") || has("__managed__")))
                shares_variables_ = true;
            continue;
        }
        std::string name = all[*at].text;
        std::size_t start = *at;
        for (; start >= 3 && all[start - 1] == ":" && namespaces_.contains(all[start - 3].text); start -= 3)
            name.insert(0, all[start - 3].text + "::");
        // A class's function.
        if (start > 0 && (all[start - 1] == ":" || all[start - 1] == "~")) continue;
        const Words before = expanded(all.first(start));
        OutlinedFunction function{.name = join(scopes, "") + name,
                                  .where = {shown_path(file), all[*at].line},
                                  .file = file,
                                  .kind = before.contains("__global__")
                                              ? Kind::kernel
                                              : (before.contains("__device__") ? Kind::device : Kind::host),
                                  .is_template = before.contains("template"),
                                  .returns_nothing = start > 0 && all[start - 1] == "void",
                                  .launches = words.contains(launch_word),
                                  .words = words};
        describe_parameters(enclosed(all, *at + 1), function);
        note_writes(all, function);
        functions_.push_back(std::move(function));
    }
}

std::vector<const OutlinedFunction*> HostOutline::named(std::string_view name) const {
    name = name.substr(0, name.find('<'));
    const bool is_whole = std::ranges::count(functions_, name, &OutlinedFunction::name) > 0;
    std::vector<const OutlinedFunction*> found;
    for (const OutlinedFunction& function : functions_) {
        if (is_whole ? function.name == name : function.name.ends_with("::" + std::string(name)))
            found.push_back(&function);
    }
    return found;
}

std::vector<const OutlinedFunction*> HostOutline::callable() const {
    std::vector<const OutlinedFunction*> found;
    for (const OutlinedFunction& function : functions_) {
        const bool is_own = std::ranges::count(own_files_, function.file) > 0;
        const bool is_listed = std::ranges::count(found, function.name, &OutlinedFunction::name) > 0;
        if (function.kind == Kind::host && !function.is_template && function.name != "main" &&
            function.gl_handle.empty() && (is_own || function.launches) && !is_listed)
            found.push_back(&function);
    }
    return found;
}

std::vector<const OutlinedFunction*> HostOutline::launchers() const {
    std::vector<const OutlinedFunction*> found = callable();
    std::erase_if(found, [&](const OutlinedFunction* function) {
        return !function->takes_pointer || !reached_from({function->name}).contains(launch_word);
    });
    if (std::ranges::any_of(found, &OutlinedFunction::launches))
        std::erase_if(found, [](const OutlinedFunction* function) { return !function->launches; });
    return found;
}

Words HostOutline::reached_from(const std::vector<std::string>& names) const {
    Words words;
    for (const std::string& name : names) words.insert(last_word(name));
    close_over(words, mentions_);
    return words;
}

Words HostOutline::set_only_by_main(const std::vector<std::string>& calls) const {
    const auto main = std::ranges::find(functions_, "main", &OutlinedFunction::name);
    if (main == functions_.end()) return {};
    const Words reached = reached_from(calls);
    Words names;
    for (const std::string& name : main->assigns) {
        bool is_read = false;
        bool is_set = initialized_.contains(name);
        for (const OutlinedFunction& function : functions_) {
            if (!reached.contains(last_word(function.name))) continue;
            is_read = is_read || (function.words.contains(name) && function.kind == Kind::host);
            is_set = is_set || function.assigns.contains(name) ||
                     (function.may_define.contains(name) && function.kind == Kind::host);
        }
        if (is_variable(name) && is_read && !is_set) names.insert(name);
    }
    return names;
}

bool HostOutline::mentions(std::string_view name) const {
    // A macro that pastes words together can make any name.
    return all_words_.contains(last_word(name)) || all_words_.contains("##");
}

Words HostOutline::declared() const {
    Words names;
    for (const auto& entry : mentions_) {
        if (!macros_.contains(entry.first)) names.insert(entry.first);
    }
    return names;
}

}  // namespace easel::compile
