#include "source/state_file.h"

#include <climits>

#include "core/files.h"
#include "core/hash.h"
#include "core/text.h"
#include "plugin/toml_table.h"
#include "source/preset.h"

namespace easel::source {
namespace {

// A buffer's name has no dot, so these cannot be taken for one.
constexpr const char* header_member = "easel.state";
constexpr const char* preset_member = "easel.preset";
constexpr const char* previous_suffix = ".previous";
constexpr const char* variable_prefix = "variable.";

Layout bytes_layout(std::size_t count) { return {{static_cast<int>(count), 1}, 1, {Scalar::u8, 1}}; }

HostArray array_of_bytes(std::span<const std::byte> bytes) {
    return ArrayView(bytes.data(), bytes_layout(bytes.size())).copy();
}

HostArray array_of_text(std::string_view text) { return array_of_bytes(std::as_bytes(std::span(text))); }

/// Otherwise it is an input that is read from its file again.
bool holds_state(engine::Engine& engine, int resource) {
    const plugin::ResourceSettings& settings = engine.plugin()->plan.resources[resource].settings;
    const auto writes = [&](const plugin::Effects& effects) { return effects.writes.contains(resource); };
    return settings.role != plugin::Role::input ||
           (!settings.bound && std::ranges::any_of(engine.schedule().state().passes, writes));
}

/// What else the bits of later frames depend on, as keys of the header with their texts.
std::vector<std::pair<std::string, std::string>> origins_of(engine::Engine& engine, const engine::FrameInput& input) {
    const engine::CompiledPlugin& plugin = *engine.plugin();
    std::string inputs;
    for (const auto& [name, array] : plugin.files) {
        if (!holds_state(engine, *plugin.plan.find_resource(name)))
            inputs += hash_hex({reinterpret_cast<const char*>(array->bytes().data()), array->bytes().size()});
    }
    const plugin::Settings& settings = plugin.plan.settings;
    return {{"code", hash_hex(settings.code_hash + join(settings.code.defines))},
            {"inputs", hash_hex(inputs)},
            {"backend", std::string(backend::kind_names[static_cast<std::size_t>(engine.device().kind())])},
            {"build", engine.wants_special(input) ? "specialized" : "general"}};
}

std::string header_text(engine::Engine& engine, const RunPosition& position, const engine::Variables& variables) {
    const plugin::Plan& plan = engine.plugin()->plan;
    const engine::Engine::History& history = engine.history();
    const engine::Pointer& pointer = history.pointer;
    std::vector<std::string> due;
    for (int pass = 0; pass < std::ssize(plan.passes); ++pass) {
        if (engine.schedule().is_due(pass)) due.push_back(std::to_string(pass));
    }
    // With #, a whole number keeps its point, and so is not taken for one of TOML's integers.
    std::string text = fmt::format(
        "easel_state = {}\nplugin = {}\nframe = {}\nsamples = {}\ntime = {:#}\nstart_time = {:#}\nfps = {:#}\n"
        "sample = {}\nsize = [{}, {}]\nscreen_is_exact = {}\ndue_passes = [{}]\npointer = [{}]\n",
        state_version, plugin::toml_quote(plan.settings.file.filename().string()), position.input.frame,
        position.samples, position.input.time, position.start_time, position.fps, history.sample,
        engine.layout(0).extent.width, engine.layout(0).extent.height, !plan.stores_display, join(due),
        pointer.present ? fmt::format("{}, {}", pointer.position[0], pointer.position[1]) : "");
    for (const auto& [key, value] : origins_of(engine, position.input))
        text += fmt::format("{} = \"{}\"\n", key, value);
    text += "\n[variables]\n";
    for (const auto& [name, bytes] : variables)
        text += fmt::format("{} = {}\n", plugin::toml_quote(name), bytes.size());
    return text;
}

const plugin::Value& header_entry(const plugin::Value& header, std::string_view key) {
    const auto found = std::ranges::find(header.items, key, &plugin::Value::key);
    if (found == header.items.end()) plugin::fail_at(header.where, "it lacks \"{}\"", key);
    return *found;
}

double header_number(const plugin::Value& header, std::string_view key, double least, double greatest) {
    const plugin::Value& entry = header_entry(header, key);
    const double number = plugin::as_number(entry);
    if (!(number >= least && number <= greatest))
        plugin::fail_at(entry.where, "\"{}\" is {}; it must be from {} to {}", key, number, least, greatest);
    return number;
}

RunPosition position_in(const plugin::Value& header) {
    RunPosition position{.samples = static_cast<int>(header_number(header, "samples", 0, 1e9)),
                         .start_time = header_number(header, "start_time", -1e18, 1e18),
                         .fps = header_number(header, "fps", 1e-9, 1e9)};
    position.input.frame = static_cast<std::int64_t>(header_number(header, "frame", 0, 1e15));
    position.input.time = header_number(header, "time", -1e18, 1e18);
    position.input.dt = 1 / position.fps;
    const plugin::Value& size = header_entry(header, "size");
    if (size.items.size() != 2) plugin::fail_at(size.where, "\"size\" must be two numbers");
    position.input.window = {plugin::as_integer(size.items[0], 1, INT_MAX),
                             plugin::as_integer(size.items[1], 1, INT_MAX)};
    return position;
}

}  // namespace

double RunPosition::start_time_at(double rate) const {
    const double elapsed = static_cast<double>(input.frame) / rate;
    return start_time + elapsed == input.time ? start_time : input.time - elapsed;
}

CapturedState::CapturedState(engine::Engine& engine, const RunPosition& position) : frame_(position.input.frame) {
    const plugin::Plan& plan = engine.plugin()->plan;
    require_savable(plan);
    engine.draw_unseen();
    engine.check_guards();
    try {
        for (int resource = 0; resource < std::ssize(plan.resources); ++resource) {
            engine::Store& store = engine.storage()[resource];
            const std::string& name = plan.resources[resource].settings.name;
            if (!holds_state(engine, resource) &&
                (!store.was_given_contents() || engine.plugin()->feeds.contains(name)))
                continue;
            arrays_.emplace_back(name, engine.read_back(resource));
            if (auto previous = store.read_previous())
                arrays_.emplace_back(name + previous_suffix, *std::move(previous));
        }
        const engine::Variables variables = engine.schedule().read_variables();
        for (const auto& [name, bytes] : variables) {
            if (bytes.size() > INT_MAX)
                fail("the variable \"{}\" is over 2 GiB, too large to save; use a buffer", name);
            arrays_.emplace_back(variable_prefix + name, array_of_bytes(bytes));
        }
        arrays_.emplace_back(header_member, array_of_text(header_text(engine, position, variables)));
        arrays_.emplace_back(preset_member, array_of_text(preset_text(describe(plan), position.input)));
    } catch (const std::bad_alloc&) {
        fail("the host has no room for a copy of the state, which takes {} MiB", state_bytes(engine) >> 20U);
    }
}

void CapturedState::save(const fs::path& file) const {
    check_state_place(file);
    std::vector<io::NamedArray> named;
    named.reserve(arrays_.size());
    for (const auto& [name, array] : arrays_) named.push_back({name, array});
    io::write_npz(file, named);
}

StateFile::StateFile(const fs::path& file) : name_(shown_path(file)), archive_(file) {
    if (std::ranges::count(archive_.names(), header_member) == 0)
        fail("{} is not a saved state, as it has no array \"{}\"", name_, header_member);
    header_ = plugin::parse_toml(archive_.read_text(header_member), name_ + ":" + header_member);
    if (const double version = header_number(header_, "easel_state", 1, 1e9); version > state_version)
        fail("{} is a state of version {}, and this easel reads up to {}; update it", name_, version, state_version);
    position_ = position_in(header_);
    preset_ = archive_.read_text(preset_member);
}

const std::string& StateFile::plugin_name() const { return plugin::as_text(header_entry(header_, "plugin")); }

std::vector<std::string> StateFile::param_names() const {
    const plugin::Value preset = plugin::parse_toml(preset_, name_ + ":" + preset_member);
    std::vector<std::string> names;
    std::ranges::transform(header_entry(preset, "params").items, std::back_inserter(names), &plugin::Value::key);
    return names;
}

std::vector<std::string> StateFile::apply_controls(const Description& of, engine::FrameInput& input) const {
    std::vector<std::string> warnings = apply_preset(preset_, name_ + ":" + preset_member, of, input);
    input.window = position_.input.window;
    return warnings;
}

// A screen that may be stored as bytes holds no state.
bool StateFile::has_screen_for(const plugin::Plan& plan) const {
    return plugin::as_boolean(header_entry(header_, "screen_is_exact")) != plan.stores_display;
}

struct StateFile::Contents {
    std::map<int, HostArray> current;
    std::map<int, HostArray> previous;
    engine::Variables variables;
};

StateFile::Contents StateFile::read_contents(engine::Engine& engine, const std::vector<Layout>& layouts) const {
    const plugin::Plan& plan = engine.plugin()->plan;
    const std::vector<std::string> names = archive_.names();
    const auto has = [&](const std::string& name) { return std::ranges::count(names, name) > 0; };
    for (const std::string& name : names) {
        if (!contains(name, ".") && !plan.find_resource(name))
            fail("it has the buffer \"{}\", which the plugin lacks", name);
    }
    for (int resource = 0; resource < std::ssize(layouts); ++resource) {
        const std::string& name = plan.resources[resource].settings.name;
        if (holds_state(engine, resource) && !has(name)) fail("it lacks the plugin's buffer \"{}\"", name);
    }
    if (layouts[0].extent != position_.input.window)
        fail("its screen is {}, and the plugin's is {}", to_string(position_.input.window),
             to_string(layouts[0].extent));

    Contents contents;
    for (int resource = has_screen_for(plan) ? 0 : 1; resource < std::ssize(layouts); ++resource) {
        const plugin::ResourceSettings& settings = plan.resources[resource].settings;
        if (!has(settings.name) || settings.bound) continue;
        contents.current[resource] = archive_.read(settings.name, layouts[resource]);
        if (has(settings.name + previous_suffix))
            contents.previous[resource] = archive_.read(settings.name + previous_suffix, layouts[resource]);
    }
    for (const plugin::Value& variable : plugin::as_table(header_entry(header_, "variables"))) {
        const HostArray bytes =
            archive_.read(variable_prefix + variable.key, bytes_layout(plugin::as_integer(variable, 1, INT_MAX)));
        contents.variables[variable.key].assign(bytes.bytes().begin(), bytes.bytes().end());
    }
    engine.schedule().check_variables(contents.variables);
    return contents;
}

std::vector<std::string> StateFile::restore(engine::Engine& engine, const engine::FrameInput& next) const {
    const plugin::Plan& plan = engine.plugin()->plan;
    require_savable(plan);
    engine::FrameInput saved = position_.input;
    std::ignore = apply_controls(describe(plan), saved);
    engine::FrameInput resumed = next;
    resumed.window = saved.window;
    Contents contents;
    try {
        const std::vector<Layout> layouts = engine.starting_layouts(saved);
        const std::vector<Layout> later = engine.starting_layouts(resumed);
        if (const auto [was, is] = std::ranges::mismatch(layouts, later); was != layouts.end()) {
            fail("its \"{}\" is {}, and the changed parameters would make that {}",
                 plan.resources[was - layouts.begin()].settings.name, to_string(was->extent, was->dimensions),
                 to_string(is->extent, is->dimensions));
        }
        contents = read_contents(engine, layouts);
    } catch (const Error& error) {
        fail("the state {} cannot be loaded: {}", name_, error.what());
    }

    engine::Engine::History history{static_cast<std::int64_t>(header_number(header_, "sample", 0, 1e15))};
    if (const plugin::Numbers at = plugin::as_numbers(header_entry(header_, "pointer")); at.size() == 2)
        history.pointer = {true, {at[0], at[1]}};
    const plugin::Numbers due = plugin::as_numbers(header_entry(header_, "due_passes"));
    std::vector<std::string> differences;
    for (const auto& [key, value] : origins_of(engine, next)) {
        if (plugin::as_text(header_entry(header_, key)) != value)
            differences.push_back(key == "backend" ? "back end" : key);
    }
    engine.go_on_from(saved, history, [&] {
        for (const auto& [resource, array] : contents.current) engine.storage()[resource].write(array);
        for (const auto& [resource, array] : contents.previous) engine.storage()[resource].write_previous(array);
        engine.schedule().write_variables(contents.variables);
        for (int pass = 0; pass < std::ssize(plan.passes); ++pass) {
            const bool redraws = plan.passes[pass].target == 0 && !contents.current.contains(0);
            engine.schedule().set_due(pass, redraws || std::ranges::count(due, pass) > 0);
        }
    });
    if (differences.empty()) return {};
    return {fmt::format("{} was saved by a run that differs in its {}, so the frames from here on may differ too",
                        name_, join(differences, " and its "))};
}

void require_savable(const plugin::Plan& plan) {
    if (!plan.why_unsavable.empty())
        fail("a state cannot hold all of {}: {}", plan.settings.file.filename().string(), plan.why_unsavable);
}

std::size_t state_bytes(engine::Engine& engine) {
    std::size_t bytes = 0;
    for (int resource = 0; resource < std::ssize(engine.storage().stores()); ++resource)
        bytes += holds_state(engine, resource) ? engine.layout(resource).size_bytes() : 0;
    return bytes;
}

bool is_state_file(const fs::path& file) {
    try {
        return std::ranges::count(io::Npz(file).names(), header_member) > 0;
    } catch (const Error&) {
        return false;
    }
}

std::string set_aside_other_run(const fs::path& file, const plugin::Plan& plan, std::int64_t frames) {
    if (!is_state_file(file)) return "";
    std::string kept = "a state that this easel cannot read";
    try {
        const StateFile earlier(file);
        const std::int64_t done = earlier.position().whole_frames();
        if (done <= frames && earlier.plugin_name() == plan.settings.file.filename()) return "";
        kept = fmt::format("{} after {} frames", earlier.plugin_name(), done);
    } catch (const Error& error) {
        kept += fmt::format(" ({})", error.what());
    }
    const fs::path aside = unused_path((file.parent_path() / file.stem()).string() + "-earlier", ".npz");
    std::error_code failure;
    fs::rename(file, aside, failure);
    if (failure) fail("cannot rename {} to {}: {}", shown_path(file), shown_path(aside), failure.message());
    return fmt::format("{} held {}, and that is kept as {}", shown_path(file), kept, shown_path(aside));
}

void check_state_place(const fs::path& file) {
    if (lowercase(file.extension().string()) != ".npz")
        fail("cannot save a state as {}: the name must end in .npz", shown_path(file));
    std::error_code ignored;
    if (fs::is_regular_file(file, ignored) && fs::file_size(file, ignored) > 0 && !is_state_file(file))
        fail("{} exists and is not a saved state; choose another name", shown_path(file));
    check_writable(file);
}

}  // namespace easel::source
