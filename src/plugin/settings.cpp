#include "plugin/settings.h"

#include <algorithm>

#include "core/files.h"
#include "core/option_names.h"
#include "core/text.h"
#include "plugin/display_settings.h"
#include "plugin/draws.h"
#include "plugin/toml_table.h"

namespace easel::plugin {
namespace {

using Kind = Value::Kind;

/// Old kernel files are often Latin-1, and TOML must be UTF-8.
std::string as_utf8(std::string_view text) {
    std::string result;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const auto byte = [&](std::size_t at) { return at < text.size() ? static_cast<unsigned char>(text[at]) : 0U; };
        const unsigned lead = byte(i);
        const std::size_t expected = lead >= 0xF0 ? 3 : (lead >= 0xE0 ? 2 : 1);
        std::size_t following = 0;
        while (lead >= 0xC2 && following < expected && (byte(i + following + 1) & 0xC0U) == 0x80) ++following;
        if (lead < 0x80 || following == expected) {
            result.append(text.substr(i, following + 1));
            i += following;
        } else {
            result.append({static_cast<char>(0xC0U | lead >> 6U), static_cast<char>(0x80U | (lead & 0x3FU))});
        }
    }
    return result;
}

Value read_comment(std::string_view text, const std::string& file) {
    for (std::size_t open = text.find("/*"); open != std::string_view::npos; open = text.find("/*", open + 2)) {
        const std::size_t line_start = text.rfind('\n', open) + 1;
        const std::size_t word = text.find_first_not_of(" \t\r\n*", open + 2);
        if (word == std::string_view::npos || !text.substr(word).starts_with("easel")) continue;
        const std::size_t body = word + 5;
        // Prose that happens to start with the word is not settings, nor is a comment that is commented out.
        const std::string_view rest_of_line = trim(text.substr(body, text.find('\n', body) - body));
        if (!rest_of_line.empty() && !contains(rest_of_line, "=")) continue;
        if (!trim(text.substr(line_start, open - line_start)).empty() ||
            (body < text.size() && is_word_char(text[body])))
            continue;
        const int line = 1 + static_cast<int>(std::ranges::count(text.substr(0, word), '\n'));
        const std::size_t close = text.find("*/", body);
        if (close == std::string_view::npos) fail_at({file, line}, "the settings comment is never closed with */");
        return parse_toml(as_utf8(text.substr(body, close - body)), file, line);
    }
    return {.where = {file}};
}

std::optional<Language> language_of(const fs::path& file) {
    const std::string extension = lowercase(file.extension().string());
    if (extension == ".cl") return Language::opencl;
    if (extension == ".cu" || extension == ".cuh") return Language::cuda;
    return std::nullopt;
}

std::optional<Format> read_format(const Table& table) {
    const Value* format = table.find("format");
    if (const Value* bytes = table.find("element_bytes")) {
        if (format != nullptr) fail_at(bytes->where, "give format or element_bytes, not both");
        return Format{Scalar::u8, as_integer(*bytes, 1, 65536)};
    }
    if (format == nullptr) return std::nullopt;
    const std::string& name = as_text(*format);
    try {
        return Format::parse(name);
    } catch (const Error& error) {
        fail_at(format->where, "{}", error.what());
    }
}

std::vector<std::string> read_defines(const Value& value) {
    if (value.kind != Kind::table) return as_texts(value);
    std::vector<std::string> defines;
    defines.reserve(value.items.size());
    for (const Value& item : value.items)
        defines.push_back(item.key + "=" + (item.kind == Kind::text ? item.text : item.toml()));
    return defines;
}

Code read_code(const Table& table, const fs::path& file) {
    Code code;
    const fs::path folder = file.parent_path();
    if (const Value* source = table.find("source")) {
        for (const std::string& name : as_texts(*source)) {
            code.files.push_back((folder / name).lexically_normal());
            if (!fs::exists(code.files.back()))
                fail_at(source->where, "the source {} does not exist", shown_path(code.files.back()));
        }
    }
    if (language_of(file) && std::ranges::find(code.files, file) == code.files.end()) code.files.push_back(file);
    if (code.files.empty()) fail_at({shown_path(file)}, "it names no kernel file; add source = \"kernel.cu\"");
    const auto is_opencl = [](const fs::path& path) { return language_of(path) == Language::opencl; };
    code.language = std::ranges::any_of(code.files, is_opencl) ? Language::opencl : Language::cuda;
    if (const Value* include = table.find("include")) {
        for (const std::string& name : as_texts(*include))
            code.include_folders.push_back((folder / name).lexically_normal());
    }
    if (const Value* defines = table.find("defines")) code.defines = read_defines(*defines);
    table.read("fast_math", code.fast_math);
    if (const Value* link = table.find("link")) {
        for (const std::string& entry : as_texts(*link)) add_link(code, entry, folder, link->where);
    }
    return code;
}

std::vector<std::string> top_level_keys() {
    return {"version", "title",  "description",   "source", "include",    "defines", "fast_math",
            "size",    "format", "clear",         "flip",   "alpha",      "tonemap", "colormap",
            "range",   "view",   "square_pixels", "camera", "params",     "buffers", "inputs",
            "passes",  "draws",  "partial",       "rate",   "specialize", "link",    "label",
            "axes",    "log",    "contours",      "arrows", "measures"};
}

ResourceSettings read_resource(const Value& value, Role role, const fs::path& folder) {
    std::vector<std::string> keys{"format",      "size",      "file",      "filter",       "wrap",
                                  "coordinates", "delimiter", "skip_rows", "skip_columns", "rescale"};
    if (role == Role::buffer) keys.insert(keys.end(), {"clear", "partial", "element_bytes"});
    const Table table(value, keys);
    ResourceSettings resource{.name = value.key, .role = role, .where = value.where, .format = read_format(table)};
    table.read("size", resource.size);
    table.read("clear", resource.clear);
    table.read("partial", resource.partial);
    table.read("rescale", resource.rescale);
    if (const Value* file = table.find("file")) resource.file = (folder / as_text(*file)).lexically_normal();

    Sampling& sampling = resource.sampling;
    table.read("filter", sampling.filter, {"nearest", "linear"});
    table.read("wrap", sampling.wrap, {"clamp", "repeat", "mirror", "border"});
    table.read("coordinates", sampling.coordinates, {"texels", "unit"});
    resource.coordinates_given = table.find("coordinates") != nullptr;
    if ((sampling.wrap == Wrap::repeat || sampling.wrap == Wrap::mirror) && sampling.coordinates != Coordinates::unit) {
        fail_at(table.find("wrap")->where, "wrap = {} needs coordinates = \"unit\"", table.find("wrap")->toml());
    }

    if (const Value* delimiter = table.find("delimiter")) {
        if (as_text(*delimiter).size() != 1)
            fail_at(delimiter->where, "\"delimiter\" must be one character, such as \";\"");
        resource.delimiter = delimiter->text[0];
    }
    if (const Value* rows = table.find("skip_rows")) resource.skip_rows = as_integer(*rows, 0, 1 << 30);
    if (const Value* columns = table.find("skip_columns")) resource.skip_columns = as_integer(*columns, 0, 1 << 30);
    return resource;
}

PassSettings read_pass(const Value& value) {
    const Table table(value, {"kernel", "call", "args", "target", "repeat", "once", "when", "block", "grid", "index",
                              "shared_bytes"});
    PassSettings pass{.where = value.where};
    table.read("kernel", pass.kernels);
    table.read("call", pass.calls);
    for (const char* key : {"kernel", "shared_bytes"}) {
        if (table.find("call") != nullptr && table.find(key) != nullptr)
            fail_at(table.find(key)->where, "a pass with a call has no \"{}\"; its host function launches the kernels",
                    key);
    }
    if (const Value* args = table.find("args")) pass.args = as_table(*args);
    table.read("target", pass.target);
    table.read("repeat", pass.repeat);
    table.read("once", pass.once);
    table.read("when", pass.when);
    pass.once = pass.once || !pass.when.empty();
    table.read("block", pass.block);
    table.read("grid", pass.grid);
    if (const Value* index = table.find("index"))
        pass.index = static_cast<Index>(1 + as_choice(*index, {"1d", "2d", "3d"}));
    table.read("shared_bytes", pass.shared_bytes);
    return pass;
}

void read_named_things(const Table& table, Settings& settings) {
    if (const Value* params = table.find("params")) {
        for (const Value& item : as_table(*params)) {
            check_new_name(settings, item.key, item.where);
            settings.params.push_back(read_param(item));
        }
    }
    for (const auto& [key, role] : {std::pair{"inputs", Role::input}, {"buffers", Role::buffer}}) {
        const Value* group = table.find(key);
        if (group == nullptr) continue;
        for (const Value& item : as_table(*group)) {
            check_new_name(settings, item.key, item.where);
            settings.resources.push_back(read_resource(item, role, settings.file.parent_path()));
        }
    }
}

Value read_document(const fs::path& file) {
    const std::string name = shown_path(file);
    const bool is_toml = lowercase(file.extension().string()) == ".toml";
    if (!is_toml && !language_of(file)) fail_at({name}, "a plugin is a .cu, .cl or .toml file");
    const std::string text = read_file(file, std::size_t{16} << 20U);
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
        fail_at({name}, "it is saved as UTF-16; save it as UTF-8");
    Value document = is_toml ? parse_toml(as_utf8(without_bom(text)), name) : read_comment(without_bom(text), name);
    if (std::ranges::count(document.items, "easel_preset", &Value::key) > 0)
        fail_at({name}, "this is a preset; name a plugin, and give this to {}", option_text(Option::preset));
    // A newer format may have keys that are unknown here, so its version is the thing to report.
    if (const auto version = std::ranges::find(document.items, "version", &Value::key);
        version != document.items.end()) {
        if (as_integer(*version, 1, 1 << 30) > settings_version) {
            fail_at(version->where, "these settings are version {}, and this easel reads up to {}; update it",
                    version->number, settings_version);
        }
    }
    return document;
}

/// Makes it, as an empty table, if there is none.
Value& entry_of(Value& table, const std::string& key, const Where& where) {
    const auto found = std::ranges::find(table.items, key, &Value::key);
    return found != table.items.end() ? *found : table.items.emplace_back(Value{.key = key, .where = where});
}

}  // namespace

void add_link(Code& code, const std::string& entry, const fs::path& folder, const Where& where) {
    if (code.language == Language::opencl) fail_at(where, "OpenCL C cannot be linked with \"{}\"", entry);
    const fs::path path = fs::absolute(folder / entry).lexically_normal();
    const std::string extension = lowercase(path.extension().string());
    const bool is_source = is_one_of(extension, {".cu", ".cpp", ".cc", ".cxx", ".c"});
    const bool is_built = is_one_of(extension, {".a", ".so", ".o"}) || contains(path.filename().string(), ".so.");
    if (!is_source && !is_built) {
        const auto fits_a_name = [](char c) { return is_word_char(c) || contains("+-.", {&c, 1}); };
        if (entry.empty() || entry[0] == '-' || !std::ranges::all_of(entry, fits_a_name) || fs::is_regular_file(path)) {
            fail_at(
                where,
                "\"{}\" cannot be linked; give a .cu, .cpp, .c, .o, .a or .so file, or a library's name, such as cufft",
                entry);
        }
        return code.libraries.push_back(entry);
    }
    if (!fs::is_regular_file(path)) fail_at(where, "the file {} does not exist", shown_path(path));
    if (is_built) return code.libraries.push_back(path);
    if (std::ranges::count(code.files, path) + std::ranges::count(code.linked_files, path) == 0)
        code.linked_files.push_back(path);
}

void check_function_name(const std::string& name, const Where& where) {
    if (name.empty() ||
        !std::ranges::all_of(name, [](char c) { return is_word_char(c) || contains(":<>, -*", {&c, 1}); }))
        fail_at(where, "\"{}\" cannot be the name of a kernel or function", name);
}

void list_calls(Settings& settings) {
    std::vector<std::string>& all = settings.code.calls;
    all.clear();
    for (const PassSettings& pass : settings.passes) {
        for (const std::string& name : pass.calls) {
            const Where where = pass.kernels_where.value_or(pass.where);
            if (settings.code.language == Language::opencl) fail_at(where, "OpenCL C has no host functions to call");
            check_function_name(name, where);
            if (std::ranges::count(all, name) == 0) all.push_back(name);
        }
    }
}

void change_display(Settings& settings, const std::vector<Value>& keys) {
    for (const Value& key : keys) {
        Value& entry = entry_of(settings.document, key.key, key.where);
        if (key.kind == Kind::table) {
            for (const Value& item : key.items) entry_of(entry, item.key, item.where) = item;
        } else {
            entry = key;
        }
    }
    read_display(Table(settings.document, top_level_keys()), settings);
}

void change_resource(Settings& settings, ResourceSettings& resource, const std::vector<Value>& keys) {
    Value& group = entry_of(settings.document, resource.role == Role::input ? "inputs" : "buffers", resource.where);
    Value& table = entry_of(group, resource.name, resource.where);
    for (const Value& key : keys) entry_of(table, key.key, key.where) = key;
    resource = read_resource(table, resource.role, settings.file.parent_path());
}

void check_new_name(const Settings& settings, const std::string& name, const Where& where) {
    if (name.empty() || !std::ranges::all_of(name, is_word_char) || (name[0] >= '0' && name[0] <= '9')) {
        fail_at(where, "\"{}\" cannot be a name; use letters, digits and _, as in C", name);
    }
    if (std::ranges::count(settings.params, name, &Param::name) +
            std::ranges::count(settings.resources, name, &ResourceSettings::name) >
        0) {
        fail_at(where, "the name \"{}\" is taken by a parameter, a buffer, an input or the screen", name);
    }
}

View read_view(const Value& value) {
    const Numbers corners = as_numbers(value);
    if (corners.size() != 4 || corners[0] == corners[2] || corners[1] == corners[3]) {
        fail_at(value.where, "\"view\" is {}; it must be [x0, y0, x1, y1], with some width and height", value.toml());
    }
    return {corners[0], corners[1], corners[2], corners[3]};
}

Orbit read_camera(const Value& value) {
    const Table table(value, {"target", "distance", "yaw", "pitch", "fov"});
    Orbit camera;
    if (const Value* target = table.find("target")) {
        const Numbers point = as_numbers(*target);
        if (point.size() != 3) fail_at(target->where, "the camera's target must be [x, y, z]");
        camera.target = {point[0], point[1], point[2]};
    }
    table.read("distance", camera.distance);
    table.read("yaw", camera.yaw);
    table.read("pitch", camera.pitch);
    table.read("fov", camera.fov);
    if (camera.distance <= 0 || camera.fov <= 0 || camera.fov >= 180) {
        fail_at(value.where, "the camera needs a distance above 0, and a fov between 0 and 180 degrees");
    }
    return camera;
}

Orbit read_camera_list(const Value& value) {
    const Numbers n = as_numbers(value);
    if (!is_camera(n)) {
        fail_at(value.where,
                "camera must be the target's x,y,z, then a distance above 0, yaw, pitch, and a fov between 0 and 180");
    }
    return {{n[0], n[1], n[2]}, n[3], n[4], n[5], n[6]};
}

bool is_camera(const Numbers& numbers) {
    if (numbers.size() != 7) return false;
    const double distance = numbers[3];
    const double fov = numbers[6];
    return distance > 0 && fov > 0 && fov < 180;
}

Settings read_settings(const fs::path& file) {
    Settings settings{.file = fs::absolute(file).lexically_normal(), .title = file.stem()};
    settings.document = read_document(settings.file);
    settings.has_own_keys = !settings.document.items.empty();
    const Table table(settings.document, top_level_keys());
    table.read("description", settings.description);
    settings.code = read_code(table, settings.file);
    read_display(table, settings);
    if (const Value* view = table.find("view")) settings.view = read_view(*view);
    table.read("square_pixels", settings.square_pixels);
    if (const Value* camera = table.find("camera")) settings.camera = read_camera(*camera);
    if (const Value* rate = table.find("rate")) settings.rate = read_rate(*rate);
    table.read("specialize", settings.specialize);

    const Where top{shown_path(file)};
    ResourceSettings screen{.name = "screen", .role = Role::screen, .where = top, .format = read_format(table)};
    table.read("size", screen.size);
    table.read("clear", screen.clear);
    table.read("partial", screen.partial);
    settings.resources.push_back(screen);
    read_named_things(table, settings);

    if (const Value* passes = table.find("passes")) {
        if (passes->kind != Kind::list) fail_at(passes->where, "write each pass under [[passes]], with two brackets");
        for (const Value& item : passes->items)
            settings.passes.emplace_back(read_pass(item)).position = &item - passes->items.data();
    }
    if (settings.passes.empty()) settings.passes.push_back({.where = top});
    if (const Value* draws = table.find("draws")) settings.draws = read_draws(*draws);
    list_calls(settings);
    return settings;
}

}  // namespace easel::plugin
