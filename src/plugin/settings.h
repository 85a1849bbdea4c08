#pragma once

#include <array>
#include <filesystem>
#include <optional>

#include "core/picture.h"
#include "easel/orbit.h"
#include "easel/sampling.h"
#include "plugin/param.h"
#include "plugin/rate.h"

namespace easel::plugin {

enum class Language : std::uint8_t { cuda, opencl };
enum class Role : std::uint8_t { screen, buffer, input };

/// How a launch's threads cover the target.
enum class Index : std::uint8_t { automatic, one_d, two_d, three_d };

/// The corners x0, y0, x1, y1 of the plane that the picture shows.
using View = std::array<double, 4>;

/// What the compiler is given.
struct Code {
    Language language = Language::cuda;
    std::vector<std::filesystem::path> files;  ///< Absolute; compiled as one unit, in order.
    std::vector<std::filesystem::path> include_folders;
    std::vector<std::string> defines;  ///< NAME or NAME=VALUE.
    bool fast_math = false;
    bool debug = false;
    std::vector<std::filesystem::path> linked_files;  ///< Absolute; each is compiled on its own.
    std::vector<std::string> libraries;               ///< Names as for `-l`, or absolute paths.
    std::vector<std::string> calls;                   ///< The host functions that the passes name.

    /// Whether it is built into a shared library, with its host code.
    [[nodiscard]] bool is_linked() const { return !calls.empty() || !linked_files.empty(); }
};

/// The screen, a buffer or an input.
struct ResourceSettings {
    std::string name;
    Role role = Role::buffer;
    Where where;
    std::optional<Format> format;
    std::optional<Value> size;
    bool clear = false;
    bool partial = false;  ///< Its passes write only part of it, on purpose.
    bool rescale = false;  ///< Only the differences between its values matter.
    Sampling sampling;
    bool coordinates_given = false;
    std::filesystem::path file;
    /// Of the array that the program gives an input in place of a file, in the format that kernels get.
    std::optional<Layout> bound;
    std::optional<char> delimiter;
    std::optional<int> skip_rows;
    std::optional<int> skip_columns;
};

struct PassSettings {
    Where where;
    std::optional<std::size_t> position;  ///< Among the document's passes, if it is one of them.
    std::vector<std::string> kernels;     ///< Empty: the function `pixel`, or the only kernel.
    std::vector<std::string> calls;       ///< Host functions, in place of kernels.
    std::optional<Where> kernels_where;   ///< If they were not named with the rest of the pass.
    std::vector<Value> args;
    std::string target = "screen";
    std::optional<Value> repeat;
    bool once = false;
    std::vector<std::string> when;
    std::optional<Value> block;
    std::optional<Value> grid;
    Index index = Index::automatic;
    std::optional<Value> shared_bytes;

    [[nodiscard]] bool names_nothing() const { return kernels.empty() && calls.empty(); }
};

struct DrawSettings {
    Primitive primitive = Primitive::points;
    Value positions;  ///< A name, as `colors` is.
    std::optional<Value> colors;
    std::optional<Value> count;
    std::optional<Value> point_size;
    Blend blend = Blend::none;
};

/// What is drawn beside and over the picture.
struct FigureSettings {
    std::string label;  ///< The colour bar's.
    std::optional<Axes> axes;
    int contours = 0;             ///< About so many levels.
    std::optional<Value> arrows;  ///< A buffer's name.
};

/// A plugin's settings as written: checked for form, but not yet against its code.
struct Settings {
    std::filesystem::path file;
    std::string title;
    std::string description;
    Code code;
    /// Of the text of its files, once they have been read. Pictures record it, so how it is made is in their format.
    std::string code_hash;
    Display display;
    bool range_given = false;
    bool auto_range = false;
    FigureSettings figure;
    std::vector<Value> measures;  ///< Texts, under their names.
    View view{-1, -1, 1, 1};
    /// The view is widened about its centre until the screen's elements are square in it.
    bool square_pixels = false;
    Orbit camera;
    Rate rate;
    bool specialize = false;
    std::vector<Param> params;
    std::vector<ResourceSettings> resources;  ///< The screen is first.
    std::vector<PassSettings> passes;         ///< Never empty.
    std::vector<DrawSettings> draws;
    std::vector<Value> shared_args;     ///< For every pass that has such an argument.
    std::vector<std::string> controls;  ///< Names that the user gives values, which no built-in may then take.
    bool has_own_keys = false;          ///< The file has settings, apart from those that are laid over it.
    Value document;                     ///< The TOML that all this came from.
};

/// The settings format that this release writes and the newest it reads.
inline constexpr int settings_version = 1;

/// Reads a `.toml` file, or the `/* easel` comment of a kernel file. Throws Error with the file and line.
[[nodiscard]] Settings read_settings(const std::filesystem::path& file);

/// Adds an entry of `link` to the code: a file, relative to `folder`, or the name of a library. Throws Error.
void add_link(Code& code, const std::string& entry, const std::filesystem::path& folder, const Where& where);
/// Fills in Code::calls. Throws Error.
void list_calls(Settings& settings);
/// Throws Error unless the name can be pasted into generated code, as one expression.
void check_function_name(const std::string& name, const Where& where);

/// Lays keys over the document's, as if they had been written there. Both throw Error, with the key's own place.
/// A display key that is a table adds to the one that is there.
void change_display(Settings& settings, const std::vector<Value>& keys);
void change_resource(Settings& settings, ResourceSettings& resource, const std::vector<Value>& keys);

[[nodiscard]] View read_view(const Value& value);
[[nodiscard]] Orbit read_camera(const Value& value);
/// A camera as a list: the target's x, y and z, then the distance, yaw, pitch and fov.
[[nodiscard]] bool is_camera(const Numbers& numbers);
[[nodiscard]] Orbit read_camera_list(const Value& value);

/// Throws Error unless `name` is an identifier that no other parameter, buffer or input has.
void check_new_name(const Settings& settings, const std::string& name, const Where& where);

}  // namespace easel::plugin
