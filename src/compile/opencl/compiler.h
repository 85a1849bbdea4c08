#pragma once

#include <deque>
#include <future>
#include <mutex>

#include "compile/compiler.h"
#include "easel/opencl.h"

namespace easel::compile::opencl {

/// The driver's compiler. A Binary's image is the options, a line break and the whole source; the driver keeps the
/// disk cache. An image argument's Member::scalar is f32, i32 or u32 where the code shows how it is read or written.
class Compiler final : public compile::Compiler {
public:
    explicit Compiler(const cl::Context& context) : context_(context) {}

    [[nodiscard]] plugin::Signatures read_signatures(const Sources& sources,
                                                     const std::vector<std::string>& names) const override;
    [[nodiscard]] Binary build(const Sources& sources, const plugin::Exports& exports) const override;
    [[nodiscard]] std::optional<Binary> build_quickly(const Sources& sources, const plugin::Exports& exports,
                                                      const Probe& probe) const override;
    [[nodiscard]] QuickTerms quick_terms() const override;

    /// Returns at once for one of the last few that were built.
    [[nodiscard]] std::shared_ptr<const cl::Program> program_of(const Binary& binary) const;

private:
    class Analysis;

    [[nodiscard]] Binary binary_of(Analysis& analysis, const plugin::Exports& exports) const;

    /// Threads that ask for the same program share one compile, as the driver may run only one at a time.
    [[nodiscard]] std::shared_ptr<const cl::Program> compiled(const std::vector<cl::Source>& pieces,
                                                              const std::string& options) const;

    const cl::Context& context_;
    mutable std::mutex mutex_;
    mutable std::string quick_fingerprint_;  ///< Of the last code that had a quick build, which describes it as well.
    /// By the hash of their options and text, newest first. Some may be under way; none has failed.
    mutable std::deque<std::pair<std::string, std::shared_future<std::shared_ptr<const cl::Program>>>> recent_;
};

}  // namespace easel::compile::opencl
