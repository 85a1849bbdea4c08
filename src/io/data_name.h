#pragma once

// The names of data that are not just a file's: `file.npz:name`, and `slice_%03d.png`. A file that really has such a
// name is only itself.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/files.h"

namespace easel::io {

struct ArchivedArray {
    fs::path archive;
    std::string name;
};

[[nodiscard]] std::optional<ArchivedArray> archived_array(const fs::path& name);

/// File names that differ only in a number.
struct NumberedFiles {
    fs::path folder;
    std::string prefix;
    int digits = 1;  ///< At least; zeros make up the rest.
    std::string suffix;

    [[nodiscard]] fs::path file(std::int64_t number) const;
    /// Those that have a file, in order.
    [[nodiscard]] std::vector<std::int64_t> numbers(std::error_code& failure) const;
    /// The same; none if the folder cannot be listed.
    [[nodiscard]] std::vector<std::int64_t> numbers() const {
        std::error_code ignored;
        return numbers(ignored);
    }
};

/// Splits a file's name at its first `%d` or `%03d`.
[[nodiscard]] std::optional<NumberedFiles> split_at_number(const fs::path& pattern);
/// The same, unless there is a file of that very name.
[[nodiscard]] std::optional<NumberedFiles> numbered_files(const fs::path& name);

/// The least difference between neighbours, or 1 if there are none.
[[nodiscard]] std::int64_t step_of(const std::vector<std::int64_t>& numbers);

/// Every file that read_array would read for a name, a detached NRRD's data included, and the missing ones that would
/// join a stack. It does not throw for files that are absent or damaged.
[[nodiscard]] std::vector<fs::path> files_behind(const fs::path& name);

/// Whether read_array could be led to other files by what this one holds, even when that is packed. Throws Error for a
/// file that cannot be read.
[[nodiscard]] bool names_other_files(const fs::path& file);

}  // namespace easel::io
