#include "compile/ptx_debug.h"

#include <elf.h>

#include <charconv>
#include <map>
#include <vector>

#include "core/text.h"

namespace easel::compile {
namespace {

template <class T>
void append_bytes(std::string& bytes, const T& value) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

std::optional<std::int64_t> whole_number(std::string_view text) {
    std::int64_t number = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

/// The first quoted string of a line. Bytes beyond ASCII are written in octal.
std::string unquoted(std::string_view line) {
    std::string text;
    for (std::size_t i = line.find('"') + 1; i < line.size() && line[i] != '"'; ++i) {
        unsigned code = 0;
        const std::string_view digits = line.substr(i + 1, 3);
        if (line[i] != '\\' || digits.empty()) {
            text += line[i];
        } else if (std::from_chars(digits.begin(), digits.end(), code, 8).ptr == digits.end()) {
            text += static_cast<char>(code);
            i += digits.size();
        } else {
            text += line[++i] == 't' ? '\t' : line[i];
        }
    }
    return text;
}

/// A line table of DWARF 2 that has no lines: declarations name their files by number in it.
std::string file_table(const std::vector<std::string>& files) {
    // The size of an instruction, is_stmt, the base and range of lines, one opcode, and no folders.
    std::string header{1, 1, 0, 1, 1, 0};
    for (const std::string& file : files) header.append(file.empty() ? "?" : file).append(4, '\0');
    header += '\0';
    const std::string end_of_sequence{0, 1, 1};
    std::string table;
    append_bytes(table, static_cast<std::uint32_t>(6 + header.size() + end_of_sequence.size()));
    append_bytes(table, std::uint16_t{2});
    append_bytes(table, static_cast<std::uint32_t>(header.size()));
    return table + header + end_of_sequence;
}

std::string elf_image(std::map<std::string, std::string> sections) {
    std::string& names = sections[".shstrtab"] = std::string(1, '\0');
    for (const auto& section : sections) names.append(section.first).append(1, '\0');
    Elf64_Ehdr header{.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
                      .e_type = ET_EXEC,
                      .e_version = EV_CURRENT,
                      .e_ehsize = sizeof(Elf64_Ehdr),
                      .e_shentsize = sizeof(Elf64_Shdr),
                      .e_shnum = static_cast<Elf64_Half>(sections.size() + 1)};
    std::string contents;
    std::string table(sizeof(Elf64_Shdr), '\0');
    Elf64_Word name_offset = 1;
    for (const auto& [name, bytes] : sections) {
        const bool has_names = &bytes == &names;
        if (has_names) header.e_shstrndx = table.size() / sizeof(Elf64_Shdr);
        append_bytes(table, Elf64_Shdr{.sh_name = name_offset,
                                       .sh_type = static_cast<Elf64_Word>(has_names ? SHT_STRTAB : SHT_PROGBITS),
                                       .sh_offset = sizeof header + contents.size(),
                                       .sh_size = bytes.size(),
                                       .sh_addralign = 1});
        name_offset += name.size() + 1;
        contents += bytes;
    }
    contents.resize((contents.size() + 7) / 8 * 8);
    header.e_shoff = sizeof header + contents.size();
    std::string image;
    append_bytes(image, header);
    return image + contents + table;
}

/// Appends a line such as `.b8 1,17` or `.b32 .debug_loc+16`. Addresses are 0, as they are in a cubin.
bool append_data(std::string& bytes, std::string_view line) {
    const std::size_t blank = line.find_first_of(" \t");
    if (!line.starts_with(".b") || blank == std::string_view::npos) return false;
    const std::int64_t bits = whole_number(line.substr(2, blank - 2)).value_or(0);
    if (bits != 8 && bits != 16 && bits != 32 && bits != 64) return false;
    for (const std::string_view part : split(line.substr(blank), ',')) {
        const std::string_view word = trim(part);
        std::optional<std::int64_t> value = whole_number(word);
        if (word.starts_with(".debug_")) {
            value = contains(word, "+") ? whole_number(word.substr(word.find('+') + 1)) : 0;
        } else if (!value && bits == 64 && !word.empty() && (word[0] < '0' || word[0] > '9')) {
            value = 0;
        }
        if (!value) return false;
        bytes.append(reinterpret_cast<const char*>(&*value), bits / 8);
    }
    return true;
}

}  // namespace

std::optional<std::string> debug_image_of(std::string_view ptx) {
    std::map<std::string, std::string> sections;
    std::vector<std::string> files;
    std::string* section = nullptr;
    for (const std::string_view raw : split(ptx, '\n')) {
        const std::string_view line = trim(raw);
        if (line.starts_with(".file")) {
            const auto number = whole_number(trim(line.substr(5, line.find('"') - 5)));
            if (!number || *number < 1 || *number > std::ssize(ptx)) return std::nullopt;
            files.resize(std::max<std::size_t>(files.size(), *number));
            files[*number - 1] = unquoted(line);
        } else if (line.starts_with(".section")) {
            const std::string_view name = trim(line.substr(8));
            section = is_one_of(name, {".debug_info", ".debug_abbrev"}) ? &sections[std::string(name)] : nullptr;
        } else if (line == "}") {
            section = nullptr;
        } else if (section != nullptr && line != "{") {
            const std::string_view data = trim(line.substr(0, line.find("//")));
            if (!data.empty() && !append_data(*section, data)) return std::nullopt;
        }
    }
    if (sections.size() != 2) return std::nullopt;
    sections[".debug_line"] = file_table(files);
    return elf_image(std::move(sections));
}

}  // namespace easel::compile
