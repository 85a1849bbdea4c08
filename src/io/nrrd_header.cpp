#include "io/nrrd_header.h"

#include <algorithm>
#include <cmath>

#include "core/text.h"
#include "io/data_name.h"

namespace easel::io {
namespace {

constexpr std::size_t longest_nrrd_header = std::size_t{16} << 20U;

/// The format allows `byteskip` for `byte skip`, and so on.
std::string field_key(std::string_view name) { return replace_all(lowercase(name), " ", ""); }

std::optional<std::int64_t> parse_whole(std::string_view text) {
    const std::optional<double> number = parse_number(text);
    if (!number || *number != std::floor(*number) || std::abs(*number) > 1e15) return std::nullopt;
    return static_cast<std::int64_t>(*number);
}

bool starts_list(std::string_view value) { return value == "LIST" || value.starts_with("LIST "); }

}  // namespace

NrrdHeader::NrrdHeader(const Input& input) : input_(input) {
    const std::string_view bytes = input.bytes;
    bool is_listing = false;
    for (std::size_t number = 1; size_bytes_ < bytes.size(); ++number) {
        const std::size_t end = std::min(bytes.find('\n', size_bytes_), bytes.size());
        if (end > longest_nrrd_header) input.refuse("its NRRD header is longer than {} bytes", longest_nrrd_header);
        const std::string_view line = trim(bytes.substr(size_bytes_, end - size_bytes_));
        size_bytes_ = std::min(end + 1, bytes.size());
        if (number == 1) {
            if (contains(line, "\r")) input.refuse("its lines end in CR alone; NRRD needs LF or CRLF");
            const std::string_view version = line.substr(std::min(line.size(), nrrd_signature.size()));
            if (version.size() != 1 || version < "1" || version > "5")
                input.refuse_at(1, "it starts with {}; NRRD0001 to NRRD0005 can be read", excerpt(line));
            continue;
        }
        // With detached data, a blank line has nothing to set apart.
        if (line.empty() && !has("data file")) break;
        if (line.empty() || line.starts_with('#')) continue;
        if (is_listing) {
            listed_files_.emplace_back(line);
            continue;
        }
        const std::size_t colon = line.find(':');
        if (colon == std::string_view::npos) {
            input.refuse_at(number, "{} is not a field, as `sizes: 4 3` is; a blank line must come before the data",
                            excerpt(line));
        }
        // `key:=value` is the writer's own.
        if (line.find(":=") < line.find(": ")) continue;
        const std::string key = field_key(line.substr(0, colon));
        const std::string_view value = trim(line.substr(colon + 1));
        if (!fields_.emplace(key, Field{std::string(value), number}).second)
            input.refuse_at(number, "{} is given twice", excerpt(line.substr(0, colon)));
        is_listing = key == "datafile" && starts_list(value);
    }
}

bool NrrdHeader::has(std::string_view field) const { return fields_.contains(field_key(field)); }

const std::string& NrrdHeader::text(std::string_view field) const {
    if (!has(field)) input_.refuse("its NRRD header has no `{}`", field);
    return fields_.at(field_key(field)).text;
}

std::int64_t NrrdHeader::whole_number(std::string_view field, std::int64_t least) const {
    if (!has(field)) return 0;
    const std::optional<std::int64_t> number = parse_whole(text(field));
    if (!number || *number < least) refuse(field, fmt::format("a whole number, {} or more", least));
    return *number;
}

std::vector<std::string> NrrdHeader::items(std::string_view field) const {
    std::vector<std::string> found;
    for (std::string_view rest = has(field) ? text(field) : std::string_view(); !rest.empty();) {
        const bool is_marked = rest[0] == '"' || rest[0] == '(';
        const std::size_t end = is_marked ? rest.find(rest[0] == '(' ? ')' : '"', 1) : rest.find_first_of(" \t");
        if (is_marked && end == std::string_view::npos) refuse(field, "a list whose quotes and brackets are closed");
        found.emplace_back(rest.substr(0, end).substr(is_marked ? 1 : 0));
        rest = end == std::string_view::npos ? std::string_view() : trim(rest.substr(end + 1));
    }
    return found;
}

std::vector<std::string> NrrdHeader::items(std::string_view field, std::size_t axes) const {
    if (!has(field)) return std::vector<std::string>(axes);
    std::vector<std::string> found = items(field);
    if (found.size() != axes) refuse(field, fmt::format("one item for each of the {} axes", axes));
    return found;
}

std::vector<fs::path> NrrdHeader::data_files(const fs::path& folder) const {
    constexpr std::string_view field = "data file";
    if (!has(field)) return {};
    std::vector<fs::path> files;
    if (starts_list(text(field))) {
        if (listed_files_.empty()) refuse(field, "followed by a line for each file");
        for (const std::string& name : listed_files_) files.push_back(folder / name);
        return files;
    }
    const std::vector<std::string> words = contains(text(field), "%") ? items(field) : std::vector<std::string>();
    const std::optional<NumberedFiles> series = words.size() >= 4 ? split_at_number(folder / words[0]) : std::nullopt;
    if (!series) return {folder / text(field)};
    constexpr std::int64_t most_files = 1 << 20;
    const std::optional<std::int64_t> first = parse_whole(words[1]);
    const std::optional<std::int64_t> last = parse_whole(words[2]);
    const std::int64_t step = parse_whole(words[3]).value_or(0);
    const std::int64_t count = first && last && step != 0 ? (*last - *first) / step + 1 : 0;
    if (count < 1 || count > most_files)
        refuse(field, fmt::format("a name with %d, then the first, last and step of up to {} numbers", most_files));
    for (std::int64_t i = 0; i < count; ++i) files.push_back(series->file(*first + i * step));
    return files;
}

void NrrdHeader::refuse(std::string_view field, std::string_view expected) const {
    const std::string shown = excerpt(text(field));
    input_.refuse_at(fields_.at(field_key(field)).line, "`{}` is {}; it must be {}", field, shown, expected);
}

std::vector<fs::path> detached_nrrd_files(const fs::path& file) {
    if (start_of_file(file, nrrd_signature.size()) != nrrd_signature) return {};
    try {
        const Input input{.bytes = read_file(file, longest_nrrd_header)};
        return NrrdHeader(input).data_files(file.parent_path());
    } catch (const Error&) {
        return {};
    }
}

bool names_other_files(const fs::path& file) {
    Input input{.name = shown_path(file)};
    input.bytes = read_file(file, input.options.limit_bytes);
    try {
        unpack(input);
    } catch (const Error&) {
        // Voxels may start as packed data does.
        return false;
    }
    return input.bytes.starts_with(nrrd_signature) && NrrdHeader(input).has("data file");
}

}  // namespace easel::io
