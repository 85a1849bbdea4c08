#include "compile/assembly.h"

#include <algorithm>
#include <array>

#include "core/hash.h"
#include "core/text.h"

namespace easel::compile {
namespace {

using plugin::Uses;

bool is_symbol_char(char c) {
    return is_word_char(c) || c == '.' || c == '$' || c == '%' || static_cast<unsigned char>(c) > 127;
}

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> prefixes) {
    return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return text.starts_with(prefix); });
}

unsigned axis_bit(std::string_view word) {
    return word.back() >= 'x' ? 1U << static_cast<unsigned>(word.back() - 'x') : 0;
}

/// Instructions look like `tex.2d.v4.f32.f32` and `sust.b.2d.v4.b8.trap`.
void note_ptx(std::string_view word, Uses& uses) {
    if (!contains(word, ".")) return;
    if (word.starts_with("%tid.")) uses.thread_axes |= axis_bit(word);
    if (word.starts_with("%ctaid.")) uses.block_axes |= axis_bit(word);
    if (word.starts_with("%ntid.")) uses.block_size = true;
    if (word == ".shared") uses.shared_memory = true;
    if (starts_with_any(word, {"bar.", "barrier.", "shfl.", "vote.", "match.", "redux."})) uses.cooperation = true;
    if (word.starts_with("tex.")) {
        (contains(word, ".v4.f") ? uses.float_textures : uses.integer_textures) = true;
        // Linear memory (whole-number coordinates), layers and cube maps count as having no dimensions.
        if ((contains(word, ".1d.") && word.ends_with(".s32")) || contains(word, ".a1d.") || contains(word, ".a2d.") ||
            contains(word, "cube."))
            uses.texture_dimensions |= 1U;
        for (unsigned n = 1; n <= 3; ++n)
            uses.texture_dimensions |= contains(word, fmt::format(".{}d.", n)) ? 1U << n : 0;
    }
    if (starts_with_any(word, {"sust.b.", "suld.b."})) {
        unsigned bytes = 1;
        for (const std::string_view part : split(word, '.')) {
            if (part == "v2" || part == "b16") bytes *= 2;
            if (part == "v4" || part == "b32") bytes *= 4;
            if (part == "b64") bytes *= 8;
        }
        uses.surface_bytes |= bytes;
    }
}

/// When compiled for signatures, the CPU runtime calls a function named `easel_uses_...` for each thing of note.
void note_marker(std::string_view marker, Uses& uses) {
    if (marker.starts_with("thread_")) uses.thread_axes |= axis_bit(marker);
    if (marker.starts_with("block_")) uses.block_axes |= axis_bit(marker);
    if (marker == "cooperation") uses.cooperation = true;
    if (marker == "dynamic_shared") uses.shared_memory = uses.dynamic_shared_memory = true;
    if (marker == "float_texture") uses.float_textures = true;
    if (marker == "integer_texture") uses.integer_textures = true;
    const auto number = static_cast<unsigned>(parse_number(marker.substr(marker.rfind('_') + 1)).value_or(0));
    if (marker.starts_with("dimensions_")) uses.texture_dimensions |= 1U << number;
    if (marker.starts_with("surface_")) uses.surface_bytes |= number;
}

}  // namespace

std::vector<std::string_view> words_of(std::string_view line) {
    std::vector<std::string_view> words;
    for (const auto* at = line.begin(); (at = std::find_if(at, line.end(), is_symbol_char)) != line.end();) {
        const auto* end = std::find_if_not(at, line.end(), is_symbol_char);
        words.emplace_back(at, end);
        at = end;
    }
    return words;
}

// It is the first word that is no directive, number or return value.
std::string_view declared_name(std::string_view line) {
    for (const std::string_view word : words_of(line)) {
        if (word[0] != '.' && (word[0] < '0' || word[0] > '9') && !word.starts_with("func_retval")) return word;
    }
    return "";
}

Assembly Assembly::from_ptx(std::string_view text) {
    Assembly assembly;
    Node* node = nullptr;
    for (const std::string_view raw : split(text, '\n')) {
        const std::string_view line = trim(raw.substr(0, raw.find("//")));
        if (line.starts_with(".section")) break;
        if (line.empty() || line.ends_with(':') || starts_with_any(line, {".loc\t", ".loc ", ".file"})) continue;
        const bool outside = node == nullptr || raw.starts_with('.');
        if (outside && starts_with_any(
                           line, {".visible", ".weak", ".extern", ".entry", ".func", ".global", ".const", ".shared"})) {
            node = &assembly.nodes_[declared_name(line)];
            *node = {.is_kernel = contains(line, ".entry "), .is_data = contains(line, ".global ")};
        }
        if (node != nullptr) node->lines.push_back(line);
    }
    return assembly;
}

Assembly Assembly::from_gcc(std::string_view text) {
    Assembly assembly;
    Node* node = nullptr;
    bool in_thread_storage = false;
    bool in_data = false;
    for (const std::string_view raw : split(text, '\n')) {
        const std::string_view line = trim(raw);
        if (starts_with_any(line, {".section", ".text", ".data", ".bss"})) {
            if (contains(line, ".debug_info")) break;
            in_thread_storage = contains(line, ".tbss");
            in_data = (contains(line, ".data") || contains(line, ".bss")) && !contains(line, ".rel.ro");
        } else if (line.ends_with(':')) {
            // Local labels belong to their function, except those of constants.
            if (line.starts_with('.') && (!line.starts_with(".LC") || line[3] > '9')) continue;
            node = &assembly.nodes_[line.substr(0, line.size() - 1)];
            node->is_shared_memory = in_thread_storage && !contains(line, "easel_cpu");
            node->is_data = in_data;
        } else if (const std::vector<std::string_view> words = words_of(line);
                   line.starts_with(".set") && words.size() >= 3) {
            assembly.nodes_[words[1]].lines = {words[2]};
        } else if (line.starts_with(".zero") && node != nullptr && node->is_shared_memory) {
            node->shared_bytes += static_cast<std::size_t>(parse_number(words.back()).value_or(0));
        } else if (line.starts_with(".comm") && words.size() >= 2) {
            assembly.nodes_[words[1]] = {.is_data = true};
        } else if (node != nullptr && !line.empty() && line[0] != '#' &&
                   (line[0] != '.' || starts_with_any(line, {".long", ".quad", ".value", ".byte", ".string", ".ascii",
                                                             ".word", ".xword"}))) {
            node->lines.push_back(line);
        }
    }
    return assembly;
}

bool Assembly::is_ptx_kernel(std::string_view symbol) const {
    const auto found = nodes_.find(symbol);
    return found != nodes_.end() && found->second.is_kernel;
}

std::string Assembly::pointee_of(std::string_view variable) const {
    const auto found = nodes_.find(variable);
    if (found == nodes_.end() || found->second.lines.empty()) return "";
    return std::string(words_of(found->second.lines[0]).back());
}

// Each is declared as `.param .u32 name` or `.param .align 8 .b8 name[24]`.
std::vector<std::size_t> Assembly::parameter_sizes(std::string_view symbol) const {
    std::vector<std::size_t> sizes;
    const auto found = nodes_.find(symbol);
    if (found == nodes_.end()) return sizes;
    for (const std::string_view line : found->second.lines) {
        if (line == "{") break;
        if (!line.starts_with(".param")) continue;
        const std::vector<std::string_view> words = words_of(line);
        const double bytes = contains(line, "[") ? parse_number(words.back()).value_or(0)
                                                 : parse_number(words.at(1).substr(2)).value_or(0) / 8;
        sizes.push_back(static_cast<std::size_t>(bytes));
    }
    return sizes;
}

std::optional<unsigned> Assembly::launch_bound(std::string_view symbol) const {
    return number_after(".maxntid", symbol);
}

std::optional<unsigned> Assembly::resident_blocks(std::string_view symbol) const {
    return number_after(".minnctapersm", symbol);
}

std::optional<unsigned> Assembly::number_after(std::string_view directive, std::string_view symbol) const {
    const auto found = nodes_.find(symbol);
    if (found == nodes_.end()) return std::nullopt;
    for (const std::string_view line : found->second.lines) {
        if (line.starts_with(directive)) return static_cast<unsigned>(parse_number(words_of(line).at(1)).value_or(0));
    }
    return std::nullopt;
}

const std::vector<std::string_view>& Assembly::mentioned_by(const Node& node) const {
    if (node.mentioned) return *node.mentioned;
    node.mentioned.emplace();
    for (const std::string_view line : node.lines) {
        for (const std::string_view word : words_of(line)) {
            if (nodes_.contains(word)) node.mentioned->push_back(word);
        }
    }
    return *node.mentioned;
}

std::vector<std::string_view> Assembly::reached_from(std::string_view symbol) const {
    if (!nodes_.contains(symbol)) return {};
    std::vector<std::string_view> reached{symbol};
    std::set<std::string_view> seen{symbol};
    for (std::size_t i = 0; i < reached.size(); ++i) {
        for (const std::string_view mentioned : mentioned_by(nodes_.at(reached[i]))) {
            if (seen.insert(mentioned).second) reached.push_back(mentioned);
        }
    }
    return reached;
}

bool Assembly::is_variable(std::string_view symbol) const {
    const auto found = nodes_.find(symbol);
    // With -G, the value of a braced initializer, such as `float3{}`, is data with a name like `function$12`. The
    // optimizer may cut a static array into pieces, with names like `array_$_0`.
    const bool is_made_up = contains(symbol, "$") && (!contains(symbol, "_$_") || symbol.starts_with("$"));
    return found != nodes_.end() && found->second.is_data && !contains(symbol, "easel_") && !is_made_up &&
           !starts_with_any(symbol, {"__", "DW.ref."});
}

bool Assembly::has_variables() const {
    return std::ranges::any_of(nodes_, [&](const auto& node) { return is_variable(node.first); });
}

// GCC's values are the lines after a label, and PTX has them in the declaration.
bool Assembly::has_initial_value(std::string_view variable) const {
    const auto found = nodes_.find(variable);
    if (found == nodes_.end() || found->second.lines.empty()) return false;
    const std::string_view first = found->second.lines[0];
    return (!contains(first, ".const ") && !contains(first, ".global ")) || contains(first, "=");
}

void Assembly::describe(std::string_view symbol, plugin::Function& function) const {
    constexpr std::string_view marker = "easel_uses_";
    Uses& uses = function.uses;
    std::string code;
    for (const std::string_view reached : reached_from(symbol)) {
        const Node& node = nodes_.at(reached);
        uses.shared_memory = uses.shared_memory || node.is_shared_memory;
        for (const std::string_view line : node.lines) {
            if (line.starts_with(".extern .shared")) uses.dynamic_shared_memory = true;
            code += line.find('-') == std::string_view::npos ? ';' : '-';
            for (const std::string_view word : words_of(line)) {
                note_ptx(word, uses);
                if (is_one_of(word, {"vprintf", "printf", "__printf_chk", "puts", "putchar"})) uses.printing = true;
                if (word.ends_with("8blockDimE")) uses.block_size = true;
                if (word.starts_with(marker)) note_marker(word.substr(marker.size()), uses);
                // Labels, and data such as `function$12`, are numbered through the whole file, so an edit to another
                // function renumbers them.
                if (!starts_with_any(word, {".L", "$L", "$str", "__local_depot", "prototype_", "__unnamed_"}))
                    code.append(word.substr(0, word.find('$', 1))).append(" ");
            }
        }
    }
    function.code_hash = hash_hex(code);
}

}  // namespace easel::compile
