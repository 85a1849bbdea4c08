#pragma once

#include "plugin/scope.h"

namespace easel::plugin {

/// The entry of `args` that names an argument or a `__constant__` variable, or null.
[[nodiscard]] const Value* find_arg(const std::vector<Value>& args, std::string_view name);

/// A qualified name's last part.
[[nodiscard]] std::string_view unqualified(std::string_view name);

/// Binds one function's arguments by the rules in docs/plugins.md.
class Binder {
public:
    Binder(Plan& plan, Scope& scope, const std::vector<Value>& args, int target, const Function& function)
        : plan_(plan), scope_(scope), args_(args), target_(target), function_(function) {}

    /// Adds the step's entry, and the constants that it sets, to the plan's exports.
    [[nodiscard]] Step bind(const std::vector<Variable>& constants);

private:
    [[nodiscard]] const Resource& target() const { return plan_.resources[target_]; }
    [[nodiscard]] std::vector<Argument> pixel_arguments() const;
    [[nodiscard]] Supply supply(const Variable& variable) const;
    bool bind_by_name(Argument& argument);
    void bind_leftover(Argument& argument, bool& target_is_bound);
    void bind_constants(const std::vector<Variable>& constants, Step& step);
    void bind_value(Argument& argument, std::span<const Member> members, std::size_t path_start, const Value& value);
    /// For the forms that only a host function's argument can take. False for any other.
    bool bind_on_host(Argument& argument, const Value& value);
    void bind_elements(Argument& argument, std::span<const Member> members, std::size_t path_start, const Value& list);
    void bind_fields(Argument& argument, std::span<const Member> members, std::size_t path_start, const Value& table);
    void bind_resource(Argument& argument, const Member& member, const Value& value);
    void bind_numbers(Argument& argument, std::span<const Member> members, Formulas numbers, const Where& where) const;

    Plan& plan_;
    Scope& scope_;
    const std::vector<Value>& args_;
    int target_;
    const Function& function_;
    std::string taken_as_target_;  ///< The argument, if that was a guess.
};

}  // namespace easel::plugin
