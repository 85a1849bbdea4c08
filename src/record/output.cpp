#include "record/output.h"

#include <charconv>

#include "core/fail.h"

namespace easel::record {

fs::path Sequence::file(std::int64_t frame) const {
    return folder / fmt::format("{}{:0{}}{}", prefix, frame, digits, suffix);
}

std::set<std::int64_t> Sequence::existing() const {
    std::set<std::int64_t> frames;
    std::error_code failure;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder.empty() ? "." : folder, failure)) {
        const std::string name = entry.path().filename();
        if (name.size() <= prefix.size() + suffix.size()) continue;
        std::int64_t frame = -1;
        std::from_chars(&name[prefix.size()], &name[name.size() - suffix.size()], frame);
        if (frame >= 0 && file(frame).filename() == name) frames.insert(frame);
    }
    if (failure) fail("cannot list {}: {}", shown_path(folder / "."), failure.message());
    return frames;
}

}  // namespace easel::record
