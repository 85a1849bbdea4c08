#include "compile/declarations.h"

#include <algorithm>

#include "core/text.h"

namespace easel::compile {
namespace {

bool is_mark(const Token& token, std::string_view marks) {
    return token.text.size() == 1 && contains(marks, token.text);
}

bool is_word(const Token& token) { return !token.text.empty() && is_word_char(token.text[0]); }

/// Whether it may stand before a bracket, as a declared name does, without being one.
bool is_specifier(std::string_view word) {
    return is_one_of(word,
                     {"const", "template", "noexcept", "throw", "decltype", "alignas", "__attribute__", "__declspec"});
}

/// Reads the declaration at the start of some tokens.
class Reader {
public:
    explicit Reader(std::span<Token> tokens) : tokens_(tokens) {}

    Declaration read() {
        while (at_ + 1 < tokens_.size() && !ended_) step();
        found_.tokens = tokens_.first(at_);
        if (!ended_ || has("operator") || (has("using") && has("namespace"))) found_.names.clear();
        return found_;
    }

private:
    [[nodiscard]] bool has(std::string_view word) const { return std::ranges::count(found_.outer_words, word) > 0; }

    void step() {
        const Token& token = tokens_[at_++];
        if (is_word(token)) {
            note_word(token.text);
        } else if (token.text == "{") {
            read_braces();
        } else if (is_mark(token, "([")) {
            has_parameters_ = has_parameters_ || token.text == "(";
            skip_brackets();
        } else if (is_mark(token, ";}")) {
            ended_ = true;
        } else if (token.text == ":" && has_parameters_ && tokens_[at_ - 2].text == ")" && !in_initializer_) {
            in_member_list_ = tokens_[at_].text != ":";
        } else if (!has("operator")) {
            if (!in_initializer_ && is_mark(token, "<>")) angles_ += token.text == "<" ? 1 : -1;
            if (angles_ == 0 && is_mark(token, "=,")) in_initializer_ = token.text == "=";
        }
    }

    void note_word(const std::string& word) {
        found_.outer_words.push_back(word);
        if (in_initializer_ || in_member_list_ || angles_ != 0 || is_specifier(word)) return;
        const Token& next = tokens_[at_];
        const bool starts_bases = next.text == ":" && tokens_[at_ + 1].text != ":";
        const bool is_specialized = next.text == "<" && has("template");
        if (is_mark(next, "(=;,[{") || starts_bases || is_specialized || next.text == "final" ||
            next.text == "__attribute__")
            found_.names.push_back(word);
    }

    void read_braces() {
        const Token& before = tokens_[std::max<std::size_t>(at_, 2) - 2];
        if (has("namespace") || (has("extern") && before.text.starts_with('"'))) {
            found_.names.clear();
            ended_ = true;
            return;
        }
        const std::size_t first = at_;
        skip_brackets();
        for (const Token& token : tokens_.subspan(first, has("enum") ? at_ - first : 0)) {
            if (is_word(token)) found_.names.push_back(token.text);
        }
        const bool is_type = has("typedef") || ((has("struct") || has("class") || has("union")) && before.text != ")");
        ended_ = has_parameters_ && !in_initializer_ && !is_type && !is_mark(tokens_[at_], ",{;") &&
                 at_ + 1 < tokens_.size();
        // Brackets that the file's end cuts short were misread, so that declaration is left alone.
        if (at_ + 1 == tokens_.size()) ended_ = depth_ == 0;
    }

    void skip_brackets() {
        for (depth_ = 1; depth_ > 0 && at_ + 1 < tokens_.size(); ++at_)
            depth_ += static_cast<int>(is_mark(tokens_[at_], "([{")) - static_cast<int>(is_mark(tokens_[at_], ")]}"));
    }

    std::span<Token> tokens_;
    Declaration found_;
    std::size_t at_ = 0;
    int depth_ = 0;
    int angles_ = 0;
    bool has_parameters_ = false;
    bool in_initializer_ = false;
    bool in_member_list_ = false;  ///< A constructor's.
    bool ended_ = false;
};

}  // namespace

std::vector<Declaration> split_declarations(std::span<Token> tokens) {
    std::vector<Declaration> declarations;
    while (tokens.size() > 1) tokens = tokens.subspan(declarations.emplace_back(Reader(tokens).read()).tokens.size());
    return declarations;
}

}  // namespace easel::compile
