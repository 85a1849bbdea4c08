#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "compile/abandon.h"
#include "compile/cache.h"

namespace easel::compile {

/// The CPU runtime's prelude, precompiled by GCC for each set of options. GCC trusts such a file blindly, so it gets a
/// copy in memory whose checksum was right. Any thread may use it.
class GccPreludes {
public:
    /// `identity` changes whenever `gcc` could compile differently.
    GccPreludes(std::string gcc, std::string identity, fs::path prelude);

    /// Precompiles now, unless that has been done. Throws only Abandoned.
    void precompile(const std::vector<std::string>& options, const IsAbandoned& is_abandoned) const;

    /// Puts the precompiled prelude in `folder`, and returns the options with which a preprocessor there takes it.
    /// Returns none if there is no such file, or if a header in `include_folders` would replace one that it holds.
    /// Precompiles once enough compiles have gone without to have paid for it. Throws only Abandoned.
    [[nodiscard]] std::vector<std::string> offer(const std::vector<std::string>& options, const fs::path& folder,
                                                 const std::vector<fs::path>& include_folders,
                                                 const IsAbandoned& is_abandoned) const;

private:
    struct Precompiled {
        Descriptor file;  ///< None if GCC could not make it.
        std::vector<fs::path> headers;
    };

    [[nodiscard]] std::string key_for(const std::vector<std::string>& options) const;
    [[nodiscard]] std::string include_line() const;
    [[nodiscard]] const Precompiled* find(const std::string& key) const;
    const Precompiled* keep(const std::string& key, const std::vector<std::string>& entry) const;
    [[nodiscard]] bool is_due(const std::string& key) const;

    std::string gcc_;
    std::string identity_;
    fs::path prelude_;
    Cache cache_;
    mutable std::mutex mutex_;
    mutable std::map<std::string, Precompiled> kept_;
};

}  // namespace easel::compile
