#pragma once

#include <optional>
#include <vector>

#include "core/files.h"

namespace easel::compile {

/// Of Easel's own code that takes part in a compile. With other code, the same text may come out differently.
[[nodiscard]] std::string_view compiling_code_hash();

/// Compiler output on disk. Several processes may share one folder: entries appear whole and carry a checksum, so a
/// damaged one is only a miss. Past `limit_bytes`, the least recently used go.
class Cache {
public:
    explicit Cache(fs::path folder, std::size_t limit_bytes = std::size_t{256} << 20U)
        : folder_(std::move(folder)), limit_bytes_(limit_bytes) {}

    [[nodiscard]] std::optional<std::vector<std::string>> find(std::string_view key) const;
    /// Does nothing if the folder cannot be written.
    void store(std::string_view key, const std::vector<std::string>& parts) const;

private:
    void evict() const;

    fs::path folder_;
    std::size_t limit_bytes_;
};

}  // namespace easel::compile
