#pragma once

#include <atomic>
#include <functional>

#include "core/files.h"
#include "core/pipe.h"
#include "engine/meter.h"

namespace easel::app {

/// A render's `-o FILE.csv`. Each row is written as it comes, so the file can be read meanwhile.
class MeasureTable {
public:
    /// A run that starts after frame 0 keeps the file's rows of earlier frames. Nothing changes before the first row.
    /// Throws Error if those rows are of other measures.
    MeasureTable(fs::path file, const std::vector<plugin::Measure>& measures, std::int64_t first_frame);

    /// What becomes of a file that is continued, for the user; otherwise empty.
    [[nodiscard]] const std::string& note() const { return note_; }

    /// Passes on the rows of earlier frames that it keeps.
    void read_kept_rows(const std::function<void(const engine::MeasureRow&)>& take) const;
    /// A line for the message about a render that has not finished, or nothing. Any thread may ask.
    [[nodiscard]] std::string kept_text() const;

    // Both throw Error.
    void add(const engine::MeasureRow& row);
    /// Blocks until the rows are on the disk.
    void flush();

private:
    void open_file();
    void append(std::string_view text);

    fs::path file_;
    std::string header_;
    std::string note_;
    std::uintmax_t kept_bytes_ = 0;
    std::int64_t kept_rows_ = 0;
    std::atomic<std::int64_t> added_rows_ = 0;
    Descriptor descriptor_;
};

}  // namespace easel::app
