#include "easel/plugin.h"

#include <algorithm>
#include <cmath>

#include "api/shown_pixels.h"
#include "core/files.h"
#include "core/option_names.h"
#include "core/text.h"
#include "engine/gallery.h"
#include "source/plugin_source.h"
#include "source/preset.h"

namespace easel {
namespace {

using source::PluginSource;

plugin::Value list_of(std::span<const double> numbers, const std::string& key, const plugin::Where& where) {
    using Kind = plugin::Value::Kind;
    plugin::Value list{.kind = Kind::list, .key = key, .where = where};
    for (const double number : numbers)
        list.items.push_back({.kind = number == std::floor(number) ? Kind::integer : Kind::real,
                              .key = key,
                              .number = number,
                              .where = where});
    return list;
}

engine::Array checked_input(std::string_view name, const View& view) {
    try {
        return engine::checked_array(view);
    } catch (const Error& error) {
        fail("\"{}\" cannot take this array: {}", name, error.what());
    }
}

plugin::Overrides overrides_for(const PluginOptions& options, const engine::Engine::Bindings& bindings) {
    plugin::Overrides overrides{.format = options.format,
                                .include_folders = options.include_folders,
                                .defines = options.defines,
                                .debug = options.debug,
                                .specialize = options.specialize};
    // The program may change its working folder before a reload.
    for (fs::path& folder : overrides.include_folders) folder = fs::absolute(folder);
    if (const std::optional<Extent> size = options.size)
        overrides.size =
            list_of(std::array{1.0 * size->width, 1.0 * size->height}, "size", {member_text("PluginOptions", "size")});
    if (!options.kernel.empty())
        overrides.kernel = {.text = options.kernel, .where = {member_text("PluginOptions", "kernel")}};
    for (const std::string& name : options.init)
        overrides.inits.push_back({.text = name, .where = {member_text("PluginOptions", "init")}});
    for (const std::string& name : options.call)
        overrides.calls.push_back({.text = name, .where = {member_text("PluginOptions", "call")}});
    for (const std::string& entry : options.link)
        overrides.links.push_back({.text = fs::is_regular_file(entry) ? fs::absolute(entry).string() : entry,
                                   .where = {member_text("PluginOptions", "link")}});
    for (const auto& [name, file] : options.input_files)
        overrides.inputs.push_back({name, {member_text("PluginOptions", "input_files")}, fs::absolute(file)});
    for (const auto& [name, array] : bindings)
        overrides.inputs.push_back(
            {.name = name, .where = {member_text("PluginOptions", "inputs")}, .bound = array.layout});
    return overrides;
}

std::shared_ptr<PluginSource> open_source(const fs::path& file, const PluginOptions& options) {
    if (!(options.fps > 0) || !std::isfinite(options.fps + options.time))
        fail("a plugin cannot run at {} frames a second from time {}; both must be finite, and the rate above 0",
             options.fps, options.time);
    engine::Engine::Bindings bindings;
    for (const auto& [name, view] : options.inputs) bindings.emplace(name, checked_input(name, view));
    engine::Request request{file, overrides_for(options, bindings)};
    const plugin::Language language = engine::requested_language(request);
    const bool may_be_cuda = language == plugin::Language::cuda && options.backend != Backend::cpu;

    const engine::DeviceScope scope;
    backend::Opened opened = backend::open_device(
        options.backend, language, options.device.value_or(may_be_cuda ? engine::current_cuda_device() : 0));
    const std::shared_ptr<PluginSource> made(
        new PluginSource(std::move(request), std::move(opened),
                         {.input = {.time = options.time}, .fps = options.fps, .is_quiet = options.quiet}),
        [](PluginSource* ended) {
            const engine::DeviceScope while_freeing;
            delete ended;
        });
    for (const auto& [name, array] : bindings) made->lease()->bind(name, array);
    made->load();
    std::ignore = made->lease();
    return made;
}

int resource_named(const plugin::Plan& plan, std::string_view name) {
    if (const std::optional<int> found = plan.find_resource(name)) return *found;
    fail("there is no buffer \"{}\"; {}", name, suggest(name, plan.resource_names()));
}

int writable_resource(const plugin::Plan& plan, std::string_view name) {
    const int resource = resource_named(plan, name);
    if (plan.resources[resource].settings.bound) fail("\"{}\" is bound to the program's array; write to that", name);
    return resource;
}

/// `engine` is the source's, on lease.
View borrowed(const std::shared_ptr<PluginSource>& source, engine::Engine& engine, int resource) {
    const Picture contents = engine.contents(resource);
    engine.device().wait();
    // A store must go before its device does.
    struct Owner {
        std::shared_ptr<PluginSource> source;
        std::shared_ptr<engine::Store> store;
    };
    return {.data = contents.data,
            .layout = contents.layout,
            .memory = contents.cuda_device() ? MemoryKind::device : MemoryKind::host,
            .owner = std::make_shared<Owner>(Owner{source, engine.storage().stores()[resource]})};
}

const plugin::Param& param_named(const plugin::Plan& plan, std::string_view name) {
    if (const plugin::Param* found = plan.find_param(name)) return *found;
    throw Error(plan.why_no_param(name));
}

}  // namespace

class Plugin::Parts {
public:
    /// With a folder, the file lies in it, and holds text that the program gave.
    Parts(const fs::path& file, const PluginOptions& options, std::unique_ptr<TemporaryFolder> own_folder)
        : folder(std::move(own_folder)), quiet_(options.quiet) {
        hiding_folder([&] { source = open_source(file, options); });
    }
    Parts(const Parts&) = delete;
    Parts& operator=(const Parts&) = delete;
    ~Parts() { source->stop(); }

    [[nodiscard]] std::string without_folder(const std::string& text) const {
        return folder ? replace_all(text, shown_path(folder->path()) + "/", "") : text;
    }

    void hiding_folder(const std::function<void()>& action) const {
        try {
            action();
        } catch (const Error& error) {
            throw Error(without_folder(error.what()));
        }
    }

    /// A viewer that has the plugin tells them itself.
    void tell_notes() {
        const std::shared_ptr<const engine::CompiledPlugin> version = source->plugin();
        if (quiet_ || std::exchange(told_version_, version).lock() == version || source->is_in_viewer()) return;
        for (const std::string& note : source->notes()) {
            if (told_.insert(note).second) fmt::print(stderr, "{}\n", without_folder(note));
        }
    }

    std::unique_ptr<TemporaryFolder> folder;
    std::shared_ptr<PluginSource> source;

private:
    bool quiet_;
    std::weak_ptr<const engine::CompiledPlugin> told_version_;
    std::set<std::string> told_;
};

Plugin::Plugin(const fs::path& file_or_name, const PluginOptions& options)
    : parts_(std::make_unique<Parts>(engine::find_plugin(file_or_name), options, nullptr)) {}

Plugin Plugin::from_source(std::string_view code, const PluginOptions& options) {
    auto folder = std::make_unique<TemporaryFolder>();
    const fs::path file = *folder / (options.backend == Backend::opencl ? "source.cl" : "source.cu");
    write_file(file, code);
    PluginOptions with_folder = options;
    with_folder.include_folders.push_back(fs::current_path());
    return Plugin(std::make_unique<Parts>(file, with_folder, std::move(folder)));
}

Plugin::Plugin(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
Plugin::Plugin(Plugin&& other) noexcept = default;
Plugin& Plugin::operator=(Plugin&& other) noexcept = default;
Plugin::~Plugin() = default;

Plugin::Parts& Plugin::parts() const {
    if (!parts_) fail("this plugin has been moved from");
    return *parts_;
}

const std::shared_ptr<PluginSource>& Plugin::shared_source() const { return parts().source; }

void Plugin::set(std::string_view name, std::span<const double> value) {
    const std::shared_ptr<const engine::CompiledPlugin> version = shared_source()->plugin();
    const plugin::Plan& plan = version->plan;
    const bool is_param = plan.find_param(name) != nullptr;
    plugin::Numbers numbers(value.begin(), value.end());
    shared_source()->edit([&](source::Controls& controls) {
        if (!is_param && name == "view" && plan.reads_view()) {
            controls.input.view = plugin::read_view(list_of(value, "view", {member_text("Plugin", "set")}));
        } else if (!is_param && name == "camera" && plan.reads_camera()) {
            controls.input.camera = plugin::read_camera_list(list_of(value, "camera", {member_text("Plugin", "set")}));
        } else {
            const plugin::Param& param = param_named(plan, name);
            if (numbers.size() == 1) numbers.assign(param.initial.size(), value[0]);
            if (const std::string why = param.objection(numbers); !why.empty()) throw Error(why);
            controls.input.params[param.name] = numbers;
        }
    });
}

void Plugin::set(std::string_view name, std::string_view choice) {
    set(name, param_named(shared_source()->plugin()->plan, name).parse(choice, {member_text("Plugin", "set")}));
}

std::vector<double> Plugin::get(std::string_view name) const {
    return engine::value_of(param_named(shared_source()->plugin()->plan, name), shared_source()->input().params);
}

ParamInfo Plugin::param_info(std::string_view name) const {
    const std::shared_ptr<const engine::CompiledPlugin> version = shared_source()->plugin();
    const plugin::Param& param = param_named(version->plan, name);
    return {param.scalar, param.is_bool, param.choices};
}

std::vector<std::string> Plugin::load_preset(const fs::path& file) {
    const source::Description description = source::describe(shared_source()->plugin()->plan);
    std::vector<std::string> warnings;
    shared_source()->edit(
        [&](source::Controls& controls) { warnings = source::apply_preset(file, description, controls.input); });
    return warnings;
}

void Plugin::bind(std::string_view input, const View& array) {
    std::ignore = resource_named(shared_source()->plugin()->plan, input);
    const engine::Array checked = checked_input(input, array);
    parts().hiding_folder([&] { shared_source()->bind(std::string(input), checked); });
}

void Plugin::write(std::string_view buffer, const View& array, CUstream_st* stream) {
    const engine::Array checked = checked_input(buffer, array);
    const PluginSource::Lease engine = shared_source()->lease();
    const int resource = writable_resource(engine->plugin()->plan, buffer);
    const Layout& layout = engine->layout(resource);
    if (checked.layout.extent != layout.extent) {
        fail("\"{}\" is {}, and the array {}", buffer, to_string(layout.extent, layout.dimensions),
             to_string(checked.layout.extent, checked.layout.dimensions));
    }
    if (checked.is_pinned) engine::wait_for_stream(stream);
    HostArray contents = engine::read_back(checked, stream);
    engine::convert_input(contents, layout.format);
    engine->storage()[resource].write(contents);
}

void Plugin::step(std::int64_t frames, CUstream_st* stream) {
    if (frames < 0) fail("a plugin cannot step {} frames; it goes only forwards", frames);
    if (const std::optional<int> device = shared_source()->device().cuda_ordinal(); device || stream != nullptr) {
        const engine::DeviceScope scope(device);
        engine::wait_for_stream(stream);
    }
    const auto run = [&](std::int64_t count) { parts().hiding_folder([&] { shared_source()->run_frames(count); }); };
    try {
        run(std::min<std::int64_t>(frames, 1));
    } catch (const Error&) {
        parts().tell_notes();
        throw;
    }
    // Some of them are about the first frame.
    if (frames > 0) parts().tell_notes();
    if (frames > 1) run(frames - 1);
}

void Plugin::play() { shared_source()->follow_transport(true); }

void Plugin::reset() {
    shared_source()->reset();
    std::ignore = shared_source()->lease();
}

std::int64_t Plugin::frames() const { return shared_source()->frames_run(); }

std::map<std::string, double> Plugin::measures() const {
    source::Status status;
    shared_source()->get(status);
    std::map<std::string, double> values;
    for (const plugin::Measure& measure : shared_source()->plugin()->plan.measures) {
        const auto plot = std::ranges::find(status.plots, measure.name, &source::Series::label);
        values[measure.name] = plot != status.plots.end() ? plot->latest() : NAN;
    }
    return values;
}

void Plugin::save_state(const fs::path& file) {
    parts().hiding_folder([&] { shared_source()->save_state(file); });
}

std::vector<std::string> Plugin::load_state(const fs::path& file) {
    std::vector<std::string> warnings;
    parts().hiding_folder([&] { warnings = shared_source()->load_state(file); });
    return warnings;
}

View Plugin::view(std::string_view buffer) {
    if (backend() == Backend::opencl) {
        const auto copy = std::make_shared<const HostArray>(read(buffer));
        View of_copy = easel::view(*copy);
        of_copy.owner = copy;
        return of_copy;
    }
    const PluginSource::Lease engine = shared_source()->lease_to_read();
    return borrowed(shared_source(), *engine, resource_named(engine->plugin()->plan, buffer));
}

View Plugin::writable_view(std::string_view buffer) {
    if (backend() == Backend::opencl) fail("OpenCL's buffers cannot be borrowed; use read and write");
    const PluginSource::Lease engine = shared_source()->lease();
    const int resource = writable_resource(engine->plugin()->plan, buffer);
    View contents = borrowed(shared_source(), *engine, resource);
    engine->storage()[resource].note_write(plugin::MemberKind::pointer, false);
    return contents;
}

void* Plugin::writable(std::string_view buffer, Format format) {
    const View contents = writable_view(buffer);
    const Format stored = contents.layout.format;
    if (stored.scalar != format.scalar || stored.channels != format.channels)
        fail("\"{}\" holds {}, and was asked for as {}", buffer, stored.name(), format.name());
    return const_cast<void*>(contents.data);
}

HostArray Plugin::read(std::string_view buffer) {
    HostArray values;
    parts().hiding_folder([&] {
        const PluginSource::Lease engine = shared_source()->lease_to_read();
        const int resource = resource_named(engine->plugin()->plan, buffer);
        engine->check_guards();
        values = engine->read_back(resource);
    });
    return values;
}

HostArray Plugin::picture() { return api::shown_pixels(*shared_source()); }

void Plugin::reload() {
    parts().hiding_folder([&] {
        shared_source()->load();
        std::ignore = shared_source()->lease();
    });
}

void Plugin::reload(std::string_view code) {
    const fs::path& file = shared_source()->request().file;
    if (!parts().folder) fail("this plugin is the file {}; save that, and call reload()", shown_path(file));
    const std::string before = read_file(file);
    write_file(file, code);
    try {
        reload();
    } catch (const Error&) {
        // A later `bind` compiles the file again.
        write_file(file, before);
        throw;
    }
}

std::vector<std::string> Plugin::params() const { return shared_source()->plugin()->plan.param_names(); }

std::vector<std::string> Plugin::buffers() const { return shared_source()->plugin()->plan.resource_names(); }

std::vector<std::string> Plugin::notes() const {
    std::vector<std::string> lines = shared_source()->notes();
    for (std::string& line : lines) line = parts().without_folder(line);
    return lines;
}

Backend Plugin::backend() const { return shared_source()->device().kind(); }

std::string Plugin::device_name() const { return shared_source()->device().name(); }

std::optional<int> Plugin::cuda_device() const { return shared_source()->device().cuda_ordinal(); }

std::string Plugin::name() const { return shared_source()->request().file.stem(); }

}  // namespace easel
