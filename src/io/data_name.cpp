#include "io/data_name.h"

#include <algorithm>
#include <limits>

#include "core/text.h"
#include "io/input.h"
#include "io/nrrd_header.h"

namespace easel::io {
namespace {

bool is_present(const fs::path& path) {
    std::error_code ignored;
    return fs::exists(path, ignored);
}

std::vector<fs::path> slices_and_neighbours(const NumberedFiles& stack) {
    const std::vector<std::int64_t> numbers = stack.numbers();
    if (numbers.empty()) return {stack.file(0), stack.file(1)};
    const std::int64_t step = step_of(numbers);
    std::vector<fs::path> files;
    if (numbers[0] >= step) files.push_back(stack.file(numbers[0] - step));
    for (const std::int64_t number : numbers) {
        files.push_back(stack.file(number));
        if (!std::ranges::binary_search(numbers, number + step)) files.push_back(stack.file(number + step));
    }
    return files;
}

}  // namespace

std::optional<ArchivedArray> archived_array(const fs::path& name) {
    if (is_present(name)) return std::nullopt;
    const std::string& text = name.native();
    for (std::size_t colon = text.find(':'); colon != std::string::npos; colon = text.find(':', colon + 1)) {
        const std::string archive = text.substr(0, colon);
        if (std::error_code ignored; fs::is_regular_file(archive, ignored) || lowercase(archive).ends_with(".npz"))
            return ArchivedArray{archive, text.substr(colon + 1)};
    }
    return std::nullopt;
}

fs::path NumberedFiles::file(std::int64_t number) const {
    return folder / fmt::format("{}{:0{}}{}", prefix, number, digits, suffix);
}

std::vector<std::int64_t> NumberedFiles::numbers(std::error_code& failure) const {
    constexpr std::uint64_t greatest = std::numeric_limits<std::int64_t>::max() / 2;
    std::vector<std::int64_t> found;
    for (fs::directory_iterator entry(folder.empty() ? "." : folder, failure), end; !failure && entry != end;
         entry.increment(failure)) {
        const std::string name = entry->path().filename();
        if (name.size() <= prefix.size() + suffix.size()) continue;
        const auto number = parse_count(name.substr(prefix.size(), name.size() - prefix.size() - suffix.size()));
        if (number && *number <= greatest && file(*number).filename() == name) found.push_back(*number);
    }
    std::ranges::sort(found);
    return found;
}

std::optional<NumberedFiles> split_at_number(const fs::path& pattern) {
    // No file has a longer name.
    constexpr std::uint64_t most_digits = 255;
    const std::string name = pattern.filename();
    for (std::size_t at = name.find('%'); at != std::string::npos; at = name.find('%', at + 1)) {
        const std::size_t end = name.find_first_not_of("0123456789", at + 1);
        if (end == std::string::npos || name[end] != 'd') continue;
        const std::uint64_t digits = parse_count(name.substr(at + 1, end - at - 1)).value_or(1);
        return NumberedFiles{pattern.parent_path(), name.substr(0, at),
                             static_cast<int>(std::clamp<std::uint64_t>(digits, 1, most_digits)), name.substr(end + 1)};
    }
    return std::nullopt;
}

std::optional<NumberedFiles> numbered_files(const fs::path& name) {
    return is_present(name) ? std::nullopt : split_at_number(name);
}

std::int64_t step_of(const std::vector<std::int64_t>& numbers) {
    std::int64_t step = numbers.size() > 1 ? numbers[1] - numbers[0] : 1;
    for (std::size_t i = 2; i < numbers.size(); ++i) step = std::min(step, numbers[i] - numbers[i - 1]);
    return step;
}

std::vector<fs::path> files_behind(const fs::path& name) {
    if (const auto stack = numbered_files(name)) return slices_and_neighbours(*stack);
    if (const auto array = archived_array(name)) return {array->archive};
    std::vector<fs::path> files = detached_nrrd_files(name);
    files.insert(files.begin(), name);
    return files;
}

}  // namespace easel::io
