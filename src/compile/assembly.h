#pragma once

#include <map>
#include <optional>
#include <set>

#include "plugin/signature.h"

namespace easel::compile {

/// The symbols, directives, registers and numbers in assembly text.
[[nodiscard]] std::vector<std::string_view> words_of(std::string_view line);
/// The name that a PTX declaration introduces.
[[nodiscard]] std::string_view declared_name(std::string_view line);

/// A compiler's assembly text, cut into functions and data that refer to each other. It tells what a kernel and
/// everything it calls make use of, after macros, templates and headers. One thread at a time may use it.
class Assembly {
public:
    /// Both borrow the text.
    [[nodiscard]] static Assembly from_ptx(std::string_view text);
    [[nodiscard]] static Assembly from_gcc(std::string_view text);

    [[nodiscard]] bool is_ptx_kernel(std::string_view symbol) const;
    /// The symbol whose address initializes the pointer `variable`; empty if there is no such variable.
    [[nodiscard]] std::string pointee_of(std::string_view variable) const;
    /// The size of each of a PTX kernel's parameters.
    [[nodiscard]] std::vector<std::size_t> parameter_sizes(std::string_view symbol) const;
    /// The most threads that a block of a PTX kernel may have, if it says.
    [[nodiscard]] std::optional<unsigned> launch_bound(std::string_view symbol) const;
    /// The blocks that it wants room for on one multiprocessor, if it says.
    [[nodiscard]] std::optional<unsigned> resident_blocks(std::string_view symbol) const;
    /// The symbol, then every function and variable that it leads to.
    [[nodiscard]] std::vector<std::string_view> reached_from(std::string_view symbol) const;
    /// Whether it is memory that a kernel could change, and that outlives a launch. The runtime's own does not count.
    [[nodiscard]] bool is_variable(std::string_view symbol) const;
    [[nodiscard]] bool has_variables() const;
    /// False for a variable that is simply zeroed.
    [[nodiscard]] bool has_initial_value(std::string_view variable) const;
    /// The size of a `__shared__` variable in GCC's assembly; 0 for any other symbol.
    [[nodiscard]] std::size_t shared_bytes(std::string_view symbol) const { return nodes_.at(symbol).shared_bytes; }
    /// Fills in `uses` and `code_hash`.
    void describe(std::string_view symbol, plugin::Function& function) const;

private:
    struct Node {
        std::vector<std::string_view> lines;
        bool is_kernel = false;
        bool is_shared_memory = false;
        bool is_data = false;
        std::size_t shared_bytes = 0;
        mutable std::optional<std::vector<std::string_view>> mentioned;
    };

    /// The first number of a directive such as `.maxntid 128, 1, 1`.
    [[nodiscard]] std::optional<unsigned> number_after(std::string_view directive, std::string_view symbol) const;
    [[nodiscard]] const std::vector<std::string_view>& mentioned_by(const Node& node) const;

    std::map<std::string_view, Node> nodes_;
};

}  // namespace easel::compile
