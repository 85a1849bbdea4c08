#pragma once

#include "compile/assembly.h"
#include "compile/attempts.h"
#include "compile/cache.h"
#include "compile/compiler.h"
#include "compile/host_outline.h"
#include "compile/link.h"

namespace easel::compile {

/// What the CUDA and CPU compilers share: the generated unit, the cache, and reading signatures from debug information.
class CppCompiler : public Compiler {
public:
    [[nodiscard]] plugin::Signatures read_signatures(const Sources& sources,
                                                     const std::vector<std::string>& names) const final;
    [[nodiscard]] Binary build(const Sources& sources, const plugin::Exports& exports) const final;
    [[nodiscard]] std::optional<Binary> build_quickly(const Sources& sources, const plugin::Exports& exports,
                                                      const Probe& probe) const final;
    void warm_up(const Sources& sources, const plugin::Exports& exports) const noexcept final;

protected:
    /// `runtime_header` lies under src/runtime and precedes the user's code.
    explicit CppCompiler(const std::string& runtime_header);

    [[nodiscard]] const fs::path& assets() const { return assets_; }
    [[nodiscard]] const fs::path& runtime_header() const { return runtime_header_; }

    /// Changes whenever the same text could compile differently.
    [[nodiscard]] virtual std::string identity() const = 0;
    /// Runs the compiler once. Throws Error with the tidied log.
    [[nodiscard]] virtual Output compile(const std::string& unit, const Attempt& attempt) const = 0;
    [[nodiscard]] virtual Assembly read_assembly(std::string_view text) const = 0;
    /// Whether a quick build can call Attempt::on_signatures.
    [[nodiscard]] virtual bool probes_in_quick_builds() const { return false; }
    /// Readies what the compiles of later edits, for the same purpose, will share with this first attempt, which it may
    /// change.
    virtual void prepare(const std::string& unit, Attempt& attempt) const = 0;

    // For a plugin whose host code runs.
    [[nodiscard]] virtual bool is_for_cpu() const = 0;
    /// The headers under src/runtime that precede a unit of an object, after the prelude if it is CUDA.
    [[nodiscard]] virtual std::vector<std::string> object_headers(const Attempt& attempt) const = 0;
    /// Easel's own files that this back end links in.
    [[nodiscard]] virtual std::vector<fs::path> runtime_sources() const { return {}; }
    [[nodiscard]] virtual Outcome run_linker(const Link& link) const = 0;

private:
    // In library_build.cpp.
    [[nodiscard]] std::vector<Output> compile_units(std::vector<Attempt>& units) const;
    Outcome link_cached(const Sources& sources, const std::vector<Output>& objects, bool is_relocatable,
                        std::string& image) const;
    /// Its guess has a line for each unit that has one.
    [[nodiscard]] Output build_library(const Sources& sources, const HostOutline& outline,
                                       const plugin::Exports& exports) const;
    void describe_calls(const Sources& sources, plugin::Signatures& signatures) const;
    [[nodiscard]] Binary library_binary(const Sources& sources, const plugin::Exports& exports) const;

    [[nodiscard]] plugin::Signatures describe_kernels(const Sources& sources,
                                                      const std::vector<std::string>& names) const;
    [[nodiscard]] std::string unit(const Attempt& attempt) const;
    [[nodiscard]] std::string cache_key(const Attempt& first) const;
    [[nodiscard]] Output compile_cached(Attempt first) const;
    Output cached(Attempt first, const std::function<Output(Attempt)>& make) const;
    [[nodiscard]] Output compile_afresh(Attempt first) const;
    [[nodiscard]] Binary binary_of(Output output, const plugin::Exports& exports) const;
    void drop_unused_axes(Sources sources, const std::vector<std::string>& names, const std::string& symbol,
                          plugin::Uses& uses) const;

    fs::path assets_;
    fs::path runtime_header_;
    Cache cache_;
};

}  // namespace easel::compile
