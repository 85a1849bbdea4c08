#pragma once

#include <optional>
#include <vector>

#include "compile/abandon.h"
#include "compile/toolkit.h"
#include "core/shared_library.h"

namespace easel::compile {

/// NVIDIA's run-time compiler, opened late so that the program builds and starts without it. Any thread may use it.
class Nvrtc {
public:
    struct Header {
        std::string name;
        std::string text;
    };
    struct Result {
        bool succeeded = false;
        /// It met the fault that NVRTC has before 12.8: a function that a macro defines has no arguments in the
        /// debug information, and breaks it altogether if it calls another.
        bool broke_on_macros = false;
        std::string log;
        std::string ptx;
        std::string cubin;  ///< Empty for a virtual architecture.
    };
    struct Version {
        int major = 0;
        int minor = 0;

        auto operator<=>(const Version&) const = default;
        [[nodiscard]] std::string text() const { return fmt::format("{}.{}", major, minor); }
    };

    /// Throws Error, with the fix, if the library cannot be found.
    explicit Nvrtc(const Toolkit& toolkit);

    [[nodiscard]] Version version() const { return version_; }
    [[nodiscard]] bool has_macro_fault() const { return version_ < Version{12, 8}; }
    /// The newest that it knows, up to `architecture`, which is 86 for compute capability 8.6. Throws Error if none is.
    [[nodiscard]] int nearest_architecture(int architecture) const;
    [[nodiscard]] bool can_precompile() const { return version_ >= Version{12, 8}; }
    /// Throws Abandoned. Before 12.8 it runs to the end first, and no release stops while it parses.
    [[nodiscard]] Result compile(const std::string& source, const std::vector<Header>& headers,
                                 const std::vector<std::string>& options, const IsAbandoned& is_abandoned = {}) const;

private:
    /// Returns the status.
    template <class... Arguments>
    int call(const char* function, Arguments... arguments) const;
    template <class... Arguments>
    void require(const char* function, Arguments... arguments) const;
    [[nodiscard]] std::string fetch(const std::string& output, void* program) const;

    SharedLibrary library_;
    Version version_;
    std::optional<SharedLibrary> builtins_;
};

}  // namespace easel::compile
