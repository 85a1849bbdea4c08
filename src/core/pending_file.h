#pragma once

#include "core/files.h"

namespace easel {

/// A file that is written under a hidden name beside its own, and appears whole or not at all. A device or a pipe is
/// written in place.
class PendingFile {
public:
    /// Throws Error.
    explicit PendingFile(const fs::path& path, IfProtected if_protected = IfProtected::refuse);
    PendingFile(const PendingFile&) = delete;
    PendingFile& operator=(const PendingFile&) = delete;
    /// Removes what was written, unless it was published.
    ~PendingFile();

    /// Where to write. No other process has this name, on any machine that shares the folder.
    [[nodiscard]] const fs::path& draft() const { return draft_; }
    /// Both throw Error.
    void publish() { publish_as(target_); }
    void publish_as(const fs::path& path);

private:
    fs::path target_;
    fs::path draft_;
};

}  // namespace easel
