#pragma once

#include <set>

#include "plugin/plan.h"

namespace easel::plugin {

/// What the names in a plan's expressions mean while it is being made. Remembers which parameters were used.
class Scope {
public:
    /// Gives the plan's parameters and resources their slots, and the resources their sizes.
    Scope(Plan& plan, const FileLayouts& files);

    /// An expression over parameters and extents.
    [[nodiscard]] Formulas compile(const Value& value);
    /// The same with the built-ins too, as in a pass over `target`.
    [[nodiscard]] Formulas compile(const Value& value, const Resource& target);

    /// Adds a parameter to the plan.
    void declare(Param param);
    /// A parameter's components. It counts as used from then on.
    [[nodiscard]] Formulas use(const Param& param);
    [[nodiscard]] bool is_used(const Param& param) const { return used_.contains(param.name); }

private:
    Formulas resolve(std::string_view name, const Where& where, const Resource* target);
    Formulas resolve_extent(int resource, std::string_view part, const Where& where);
    void resolve_size(int index);

    Plan& plan_;
    const FileLayouts& files_;
    std::set<std::string> used_;
    std::set<int> sizing_;
};

}  // namespace easel::plugin
