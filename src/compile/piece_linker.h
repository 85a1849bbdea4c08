#pragma once

#include <map>
#include <mutex>

#include "compile/abandon.h"
#include "core/files.h"

namespace easel::compile {

/// Makes a cubin of the pieces from cut_ptx, with the toolkit's ptxas and nvlink. It assembles them side by side, and
/// only those whose text the last call did not have. Any thread may use it.
class PieceLinker {
public:
    PieceLinker(fs::path tools_folder, int architecture);

    [[nodiscard]] bool has_tools() const;
    /// Blocks, and throws Error or Abandoned.
    [[nodiscard]] std::string link(std::vector<std::string> pieces, const IsAbandoned& is_abandoned) const;

private:
    fs::path tools_folder_;
    std::string architecture_option_;
    mutable std::mutex mutex_;
    /// By the hash of their text.
    mutable std::map<std::string, std::string> objects_;
};

}  // namespace easel::compile
