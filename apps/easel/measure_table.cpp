#include "measure_table.h"

#include <fcntl.h>

#include <cerrno>
#include <cmath>
#include <cstring>
#include <fstream>

#include "core/text.h"

namespace easel::app {

MeasureTable::MeasureTable(fs::path file, const std::vector<plugin::Measure>& measures, std::int64_t first_frame)
    : file_(std::move(file)), header_(engine::csv_header(measures)) {
    if (std::error_code ignored; first_frame == 0 || !fs::is_regular_file(file_, ignored)) return;
    std::ifstream earlier(file_, std::ios::binary);
    std::string line;
    if (!std::getline(earlier, line)) return;
    if (line + "\n" != header_) {
        fail("{} would be continued, but its columns are not {}; choose another name", shown_path(file_),
             trim(header_));
    }
    kept_bytes_ = header_.size();
    // A last line that has no end was cut short.
    while (std::getline(earlier, line) && !earlier.eof()) {
        // A line that someone has added, such as a remark, has no frame, and stays.
        const std::optional<double> frame = parse_number(line.substr(0, line.find(',')));
        if (frame >= static_cast<double>(first_frame)) break;
        kept_bytes_ += line.size() + 1;
        kept_rows_ += frame ? 1 : 0;
    }
    note_ = fmt::format("{} keeps its rows before frame {}{}", shown_path(file_), first_frame,
                        earlier.eof() ? "" : ", and its later ones are replaced");
}

void MeasureTable::read_kept_rows(const std::function<void(const engine::MeasureRow&)>& take) const {
    if (kept_rows_ == 0) return;
    std::ifstream earlier(file_, std::ios::binary);
    earlier.ignore(std::ssize(header_));
    const std::size_t columns = split(header_, ',').size();
    std::string line;
    std::vector<double> numbers;
    for (std::uintmax_t at = header_.size(); at < kept_bytes_ && std::getline(earlier, line); at += line.size() + 1) {
        numbers.clear();
        for (const std::string_view field : split(line, ',')) numbers.push_back(parse_number(field).value_or(NAN));
        // Someone may have edited the file.
        if (numbers.size() == columns && numbers[0] >= 0 && std::isfinite(numbers[1]))
            take({static_cast<std::int64_t>(numbers[0]), numbers[1], std::span(numbers).subspan(2)});
    }
}

std::string MeasureTable::kept_text() const {
    if (added_rows_ == 0) return "";
    const std::int64_t rows = kept_rows_ + added_rows_;
    return fmt::format("\n{} row{} went to {}", rows, rows == 1 ? "" : "s", shown_path(file_));
}

void MeasureTable::open_file() {
    descriptor_ = Descriptor(open(file_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666));
    if (descriptor_.get() < 0) fail("cannot write {}: {}", shown_path(file_), std::strerror(errno));
    if (fs::is_regular_file(file_)) fs::resize_file(file_, kept_bytes_);
    if (kept_bytes_ == 0) append(header_);
}

void MeasureTable::append(std::string_view text) {
    if (const int error = write_all(descriptor_.get(), std::as_bytes(std::span(text))); error != 0)
        fail("cannot write {}: {}", shown_path(file_), std::strerror(error));
}

void MeasureTable::add(const engine::MeasureRow& row) {
    if (descriptor_.get() < 0) open_file();
    append(engine::csv_line(row));
    ++added_rows_;
}

void MeasureTable::flush() {
    // A pipe has nothing to flush, and says so with EINVAL.
    if (descriptor_.get() >= 0 && fsync(descriptor_.get()) != 0 && errno != EINVAL)
        fail("cannot write {}: {}", shown_path(file_), std::strerror(errno));
}

}  // namespace easel::app
