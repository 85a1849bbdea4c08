#pragma once

// A plugin with every name resolved: what the engine runs.

#include <algorithm>
#include <map>

#include "plugin/expression.h"
#include "plugin/settings.h"
#include "plugin/signature.h"

namespace easel::plugin {

/// The slots that every plan starts with. Parameters and extents follow.
namespace slot {
inline constexpr int time = 0;
inline constexpr int dt = 1;
inline constexpr int frame = 2;
inline constexpr int iteration = 3;
inline constexpr int sample = 4;
inline constexpr int mouse = 5;        ///< Two, as fractions of the picture, from the corner of element (0, 0).
inline constexpr int mouse_delta = 7;  ///< Likewise.
inline constexpr int buttons = 9;
inline constexpr int keys = 10;
inline constexpr int view = 11;
inline constexpr int camera = 15;  ///< A 4x4 matrix by rows, then the field of view: an easel::Camera.
inline constexpr int window = 32;  ///< The width and height that a screen with no size of its own takes.
inline constexpr int first_free = 34;
}  // namespace slot

struct Resource {
    ResourceSettings settings;
    Format format;
    Formulas size;  ///< One for each dimension.
    int slot = 0;   ///< The first of four: width, height, depth and bytes per element.
};

/// A number within an argument's bytes.
struct Field {
    Member member;
    Formula value;

    /// Writes the number at `place`, as the member's type.
    void store(std::span<const double> slots, void* place) const;
};

/// A buffer or input within an argument's bytes.
struct Reference {
    Member member;
    int resource = 0;
    bool previous = false;
    bool on_host = false;  ///< A host function gets a copy, which goes back if it is writable.
};

enum class LaunchPart : std::uint8_t { none, grid, block, stream };

inline constexpr std::size_t numbers_offset = 64;

/// A kernel argument, or a `__constant__` variable, and where its value comes from.
struct Argument {
    std::string name;
    Type type;
    std::vector<Field> fields;
    std::vector<Reference> references;
    std::string binding;  ///< As `args` would have it, in TOML; empty if `args` cannot say it.
    std::string reason;   ///< The rule that bound it.
    std::string builtin;  ///< The one that took it by its name, if any.
    /// For a host function's pointer that is given numbers: their size. They lie in host memory, `numbers_offset` after
    /// it.
    std::size_t pointee_bytes = 0;
    bool is_host_copy = false;                  ///< The host function's struct is itself the copy of its one reference.
    LaunchPart launch_part = LaunchPart::none;  ///< For a host function's `dim3` or stream.
};

/// How a pixel function's argument gets its value.
enum class Supply : std::uint8_t { passed, index, at2, at3, uv };

/// A number within a launch's arguments that is compiled in as a constant.
struct Fixed {
    int argument = 0;
    std::size_t offset = 0;
    std::size_t size_bytes = 0;
    std::uint64_t bits = 0;

    friend bool operator==(const Fixed&, const Fixed&) = default;
};

/// A function for the compiler to make launchable.
struct Entry {
    std::string function;
    std::string parameters;
    bool cooperative = false;
    bool is_pixel = false;
    bool is_call = false;
    // The rest is for pixel functions.
    std::vector<Supply> supplies;
    Format target;
    /// The result's format, when it has to be converted; otherwise its bytes are stored as they are.
    std::optional<Format> converted_from;
    // These are for specialized code.
    std::vector<Fixed> fixed;
    int argument_count = 0;
    std::string launch_bounds;  ///< The arguments of the kernel's `__launch_bounds__`, if it has one.

    friend bool operator==(const Entry&, const Entry&) = default;
};

/// Everything that the compiler needs of a plan.
struct Exports {
    std::vector<Entry> entries;
    std::vector<std::string> constants;
    bool is_specialized = false;

    /// Whether it is launched through a generated kernel.
    [[nodiscard]] bool is_wrapped(std::size_t entry) const { return is_specialized || entries[entry].is_pixel; }

    friend bool operator==(const Exports&, const Exports&) = default;
};

/// One launch, or one call of a host function.
struct Step {
    Function function;
    int entry = 0;
    Index index = Index::two_d;
    /// The launch's arguments. A pixel function's are its target, the target's extent, then those that are passed.
    std::vector<Argument> arguments;
    /// With their positions in Exports::constants.
    std::vector<std::pair<int, Argument>> constants;
    /// The buffers that it binds both as they are and as `.previous`.
    std::vector<int> swaps;

    /// Visits the arguments, then the constants.
    template <class Visit>
    void for_each_argument(Visit visit) const {
        for (const Argument& argument : arguments) visit(argument);
        for (const auto& constant : constants) visit(constant.second);
    }
    [[nodiscard]] bool is_result(const Argument& argument) const {
        return function.is_pixel() && &argument == arguments.data();
    }
    /// Whether the shape of a launch matters to it. A host function may choose its own.
    [[nodiscard]] bool takes_launch() const {
        return !function.is_call || std::ranges::any_of(arguments, [](const Argument& argument) {
            return argument.launch_part == LaunchPart::grid || argument.launch_part == LaunchPart::block;
        });
    }
};

struct Pass {
    std::string name;
    Where where;
    int target = 0;
    std::vector<Step> steps;
    Formula repeat = 1;
    bool once = false;
    std::vector<int> when;  ///< Parameters.
    Formulas block;         ///< Empty unless given.
    Formulas grid;
    Formula shared_bytes;

    /// Whether the shape of its launches depends on a slot.
    [[nodiscard]] bool shape_reads(int slot) const;
    [[nodiscard]] bool is_call() const { return steps[0].function.is_call; }
    /// Whether it runs once each time that the host code starts over, and at no other time.
    [[nodiscard]] bool is_set_up() const { return is_call() && once && when.empty(); }
};

struct Draw {
    int positions = 0;  ///< A resource, as `colors` is.
    std::optional<int> colors;
    std::optional<Formula> count;
    Formula point_size = 1;
};

/// A number that is taken from a buffer after each frame.
struct Measure {
    enum class Kind : std::uint8_t { sum, mean, min, max, rms, element };
    /// In place of a channel: the length of the vector that they all make.
    static constexpr int norm = 4;

    std::string name;
    std::string formula;  ///< As written.
    Where where;
    Kind kind = Kind::sum;
    int resource = 0;
    int channel = 0;
    Formulas at;  ///< For an element, one index for each dimension.
};

struct Plan {
    Settings settings;
    std::vector<Param> params;
    std::vector<Resource> resources;  ///< The screen is first.
    std::vector<int> sizing_order;    ///< Resources, each after those that its size depends on.
    std::vector<Pass> passes;
    std::vector<Draw> draws;  ///< One for each of the settings' draws.
    std::vector<Measure> measures;
    std::optional<int> arrows;  ///< The resource that is drawn as arrows.
    /// Why its state cannot be saved, as the end of a sentence; empty if it can.
    std::string why_unsavable;
    Exports exports;
    int slot_count = slot::first_free;
    bool auto_range = false;
    /// A size that follows the window snaps down to a multiple of 16, for kernels that may not check bounds.
    bool rounds_size_down = false;
    /// ScreenStorage::display makes a difference to it; and it was asked for.
    bool can_store_display = false;
    bool stores_display = false;
    std::vector<std::string> guesses;
    std::vector<std::string> warnings;

    /// Null if there is none of that name.
    [[nodiscard]] const Param* find_param(std::string_view name) const;
    [[nodiscard]] std::optional<int> find_resource(std::string_view name) const;
    /// The message for a name that `find_param` does not find.
    [[nodiscard]] std::string why_no_param(std::string_view name) const;
    /// Visits each step, after its pass.
    template <class Visit>
    void for_each_step(Visit visit) const {
        for (const Pass& pass : passes) {
            for (const Step& step : pass.steps) visit(pass, step);
        }
    }
    template <class Test>
    [[nodiscard]] bool any_step(Test test) const {
        return std::ranges::any_of(passes, [&](const Pass& pass) {
            return std::ranges::any_of(pass.steps, [&](const Step& step) { return test(pass, step); });
        });
    }
    /// Whether any argument reads the `count` slots from `first`.
    [[nodiscard]] bool reads(int first, int count = 1) const;
    [[nodiscard]] bool reads_view() const { return reads(slot::view, slot::camera - slot::view); }
    [[nodiscard]] bool reads_camera() const {
        return !draws.empty() || reads(slot::camera, slot::window - slot::camera);
    }
    [[nodiscard]] bool measures_screen() const { return std::ranges::count(measures, 0, &Measure::resource) > 0; }
    [[nodiscard]] std::vector<std::string> param_names() const;
    [[nodiscard]] std::vector<std::string> resource_names() const;
};

/// How the screen is stored.
enum class ScreenStorage : std::uint8_t {
    exact,    ///< As the code returns it.
    display,  ///< It is only shown, so pixel functions may write RGBA8 directly where that looks the same.
};

/// What is known of a resource that is read from a file, or is the program's array.
struct FileLayout {
    Layout layout;                     ///< In the format that the settings give, or else as floats.
    std::optional<Format> own_format;  ///< As the file has it.
    bool is_image = false;
    bool is_grey = false;
};
using FileLayouts = std::map<std::string, FileLayout>;

/// The kernels and pixel functions that the settings name, for the compiler to describe.
[[nodiscard]] std::vector<std::string> named_functions(const Settings& settings);

/// Binds the settings to the code. A file's resource may get another format, which its pointers ask for.
/// Throws Error, with the place and the setting to add, for anything that does not fit.
[[nodiscard]] Plan make_plan(Settings settings, const Signatures& signatures, const FileLayouts& files,
                             ScreenStorage storage = ScreenStorage::exact);

}  // namespace easel::plugin
