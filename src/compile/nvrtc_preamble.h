#pragma once

// Precompiled headers under NVRTC. It does not notice edits to them, so none of the user's files goes into one.

#include <deque>
#include <memory>
#include <mutex>

#include "compile/nvrtc.h"
#include "compile/sources.h"
#include "core/pipe.h"

namespace easel::compile {

/// Where `unit` includes the first of the user's files; its size if it has none.
[[nodiscard]] std::size_t start_of_files(std::string_view unit, const Sources& sources);

/// The start of `unit` up to the user's files, then the `#include` lines that those open with, as far as they lead to
/// the toolkit or to Easel. Empty if none is the toolkit's: the others are read in a few milliseconds.
[[nodiscard]] std::string preamble_of(std::string_view unit, const Sources& sources, const Toolkit& toolkit);

/// The preambles that were last precompiled. NVRTC's files are good only in the process that made them, so they have no
/// names on disk. Any thread may use it.
class Preambles {
public:
    /// What NVRTC is given, apart from the user's code.
    struct Recipe {
        std::string preamble;
        std::vector<Nvrtc::Header> headers;
        std::vector<std::string> options;
    };

    explicit Preambles(const Nvrtc& nvrtc) : nvrtc_(nvrtc) {}

    /// Does nothing the second time. Returns the errors, if the preamble has any.
    std::string precompile(const Recipe& recipe) const;
    /// Compiles the preamble followed by `code`. Nothing if it is not precompiled. If it has errors, so has this.
    [[nodiscard]] std::optional<Nvrtc::Result> compile(Recipe recipe, std::string_view code,
                                                       const IsAbandoned& is_abandoned) const;

private:
    struct Precompiled {
        std::string key;
        Descriptor file;
        std::string errors;
    };

    [[nodiscard]] std::shared_ptr<const Precompiled> find(const Recipe& recipe) const;

    const Nvrtc& nvrtc_;
    mutable std::mutex mutex_;
    mutable std::deque<std::shared_ptr<const Precompiled>> newest_first_;
};

}  // namespace easel::compile
