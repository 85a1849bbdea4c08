#pragma once

#include <map>
#include <set>

#include "compile/sources.h"
#include "compile/tokens.h"

namespace easel::compile {

using Words = std::set<std::string>;

/// The definition of a function outside any class.
struct OutlinedFunction {
    enum class Kind : std::uint8_t { host, kernel, device };

    std::string name;        ///< With its namespaces.
    std::string parameters;  ///< As they are written.
    plugin::Where where;
    std::filesystem::path file;
    Kind kind = Kind::host;
    bool is_template = false;
    bool returns_nothing = false;
    bool launches = false;       ///< It has a `<<<`, or a macro with one.
    bool takes_pointer = false;  ///< To something that it may write.
    std::string gl_handle;       ///< The type of the first that it takes.
    Words words;
    Words assigns;     ///< The names that it sets with `=`, and does not declare.
    Words may_define;  ///< The names that it declares, or may set in another way.
};

/// What the text of a program's files shows of its functions. It comes before any compile, to tell which file has which
/// function; so it sees every branch of an `#if`, and nothing that a macro defines.
class HostOutline {
public:
    explicit HostOutline(const Sources& sources);

    /// Those with that whole name; failing that, those whose name ends with it.
    [[nodiscard]] std::vector<const OutlinedFunction*> named(std::string_view name) const;
    /// The host functions that a pass could call. Of a header's, only those that launch kernels.
    [[nodiscard]] std::vector<const OutlinedFunction*> callable() const;
    /// The callable ones that take a pointer and launch kernels; or, if there are none, that lead to a launch.
    [[nodiscard]] std::vector<const OutlinedFunction*> launchers() const;

    /// Every word of every declaration that the names lead to.
    [[nodiscard]] Words reached_from(const std::vector<std::string>& names) const;
    /// What the files declare.
    [[nodiscard]] Words declared() const;
    /// Whether the last part of the name is anywhere in the code.
    [[nodiscard]] bool mentions(std::string_view name) const;
    [[nodiscard]] bool is_variable(const std::string& name) const { return variables_.contains(name); }
    /// The variables that start as 0, that `main` sets, and that the calls seem only to read.
    [[nodiscard]] Words set_only_by_main(const std::vector<std::string>& calls) const;
    [[nodiscard]] bool is_constant(const std::string& name) const { return constants_.contains(name); }
    /// Whether a file uses a `__device__`, `__constant__` or `__managed__` variable of another.
    [[nodiscard]] bool shares_variables() const { return shares_variables_; }

private:
    void read_macros(TokenSpan tokens);
    void read_declarations(const std::filesystem::path& file, Tokens& tokens);
    [[nodiscard]] Words expanded(TokenSpan tokens) const;

    std::vector<std::filesystem::path> own_files_;
    std::vector<OutlinedFunction> functions_;
    std::map<std::string, Words> macros_;
    std::map<std::string, Words> mentions_;  ///< By declared name.
    Words namespaces_;
    Words variables_;
    Words initialized_;
    Words constants_;  ///< Those that are `__constant__`.
    Words all_words_;
    bool shares_variables_ = false;
};

}  // namespace easel::compile
