#pragma once

#include <map>

#include "core/files.h"
#include "io/input.h"

namespace easel::io {

inline constexpr std::string_view nrrd_signature = "NRRD000";

/// The fields of an NRRD header, as text. What takes a field throws Error, with its line, if it is missing or wrong.
class NrrdHeader {
public:
    /// Reads the start of `input.bytes`. `input` must outlive it.
    explicit NrrdHeader(const Input& input);

    /// Where attached data starts.
    [[nodiscard]] std::size_t size_bytes() const { return size_bytes_; }

    /// A field's name is in lower case.
    [[nodiscard]] bool has(std::string_view field) const;
    [[nodiscard]] const std::string& text(std::string_view field) const;
    /// 0 if there is no such field.
    [[nodiscard]] std::int64_t whole_number(std::string_view field, std::int64_t least) const;
    /// A word, a "text" or a (vector) is one item, without its marks. None if there is no such field.
    [[nodiscard]] std::vector<std::string> items(std::string_view field) const;
    /// The same for a field with an item for each axis. They are empty if there is no such field.
    [[nodiscard]] std::vector<std::string> items(std::string_view field, std::size_t axes) const;
    /// In order, for a header in `folder`. None if the data is attached.
    [[nodiscard]] std::vector<fs::path> data_files(const fs::path& folder) const;

    [[noreturn]] void refuse(std::string_view field, std::string_view expected) const;

private:
    struct Field {
        std::string text;
        std::size_t line = 0;
    };

    const Input& input_;
    std::map<std::string, Field> fields_;
    std::vector<std::string> listed_files_;
    std::size_t size_bytes_ = 0;
};

/// The data files that `file` names, if it is a sound NRRD header that is detached from them.
[[nodiscard]] std::vector<fs::path> detached_nrrd_files(const fs::path& file);

}  // namespace easel::io
