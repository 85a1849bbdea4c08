#pragma once

#include "compile/opencl/outline.h"
#include "easel/opencl.h"

namespace easel::compile::opencl {

/// Flattens types for the plan. The outline says which fields there are, and the compiler where they lie: describe
/// everything once to collect questions, run `sizes_text`, pass its results to `answer`, and describe it all again.
class TypeDescriber {
public:
    static constexpr std::string_view sizes_kernel = "easel_sizes";

    explicit TypeDescriber(const Outline& outline) : outline_(outline) {}

    [[nodiscard]] plugin::Type value(const CType& type);
    /// An image's Member::scalar is left for the caller.
    [[nodiscard]] plugin::Type argument(const CType& type, const cl::detail::Parameter& parameter);

    [[nodiscard]] std::size_t question_count() const { return answers_.size(); }
    /// A kernel that writes one ulong for each question.
    [[nodiscard]] std::string sizes_text() const;
    void answer(std::span<const std::uint64_t> results);

private:
    std::size_t ask(const std::string& expression);
    std::optional<std::vector<plugin::Member>> members(const CType& type, const std::string& root,
                                                       const std::string& path);

    const Outline& outline_;
    std::map<std::string, std::size_t> answers_;
};

/// What a driver would report, were this a kernel's parameter.
[[nodiscard]] cl::detail::Parameter as_parameter(const Declarator& declarator);

}  // namespace easel::compile::opencl
