#include "record/render.h"

#include <algorithm>

#include "control/preset.h"
#include "core/files.h"
#include "core/text.h"
#include "easel/io.h"
#include "present/stage.h"

namespace easel::record {
namespace {

/// Whether the file gets the picture as it is shown, rather than the stored values.
bool is_picture_file(const fs::path& output) {
    const std::string extension = lowercase(output.extension().string());
    if (extension != ".png" && extension != ".npy")
        fail<UsageError>("-o: cannot write \"{}\"; the name must end in .png or .npy", output.string());
    return extension == ".png";
}

/// Refuses before the work what could only fail, or do harm, after it.
void check_output(const fs::path& output, const plugin::Settings& settings) {
    std::error_code ignored;
    if (output.has_parent_path() && !fs::is_directory(output.parent_path(), ignored)) {
        fail("cannot write {}: the folder {} does not exist", output.string(), output.parent_path().string());
    }
    for (const plugin::ResourceSettings& resource : settings.resources) {
        if (fs::equivalent(resource.file, output, ignored)) {
            fail<UsageError>("-o: {} is the file that \"{}\" is read from; choose another name", output.string(),
                             resource.name);
        }
    }
}

int find_buffer(const plugin::Plan& plan, const std::string& name) {
    if (const std::optional<int> found = plan.find_resource(name)) return *found;

    fail<UsageError>("--buffer: there is no buffer \"{}\"; {}", name, suggest(name, plan.resource_names()));
}

HostArray as_shown(const HostArray& values, const plugin::Plan& plan) {
    const Layout& layout = values.layout();
    if (layout.extent.depth > 1 || layout.format.channels > 4) {
        fail<UsageError>("--buffer: {} {} is not a picture; save it as .npy",
                         to_string(layout.extent, layout.dimensions), layout.format.name());
    }
    Display display = plan.settings.display;
    if (plan.auto_range) display.range = usable_range(finite_range(values.bytes().data(), layout));
    HostArray shown({layout.extent, 2, rgba8});
    convert_for_display(values.bytes().data(), layout, display, reinterpret_cast<std::uint32_t*>(shown.bytes().data()));
    return shown;
}

}  // namespace

void render(const control::Options& options, const RenderOptions& render_options, engine::FaultPolicy faults) {
    const bool picture = is_picture_file(render_options.output);
    control::Launch launch = control::prepare(options, picture ? plugin::Audience::eyes : plugin::Audience::values);
    const plugin::Plan& plan = launch.plugin->plan;
    check_output(render_options.output, plan.settings);
    const int buffer = find_buffer(plan, render_options.buffer);

    // Opened first, so that a machine without EGL says so before the work.
    std::optional<present::Stage> stage;
    if (picture && buffer == 0 && !plan.draws.empty()) stage.emplace(launch.opened.device->cuda_ordinal());

    engine::Engine engine(*launch.opened.device);
    const engine::FaultWatch watch(engine, std::move(faults));
    if (!options.save_preset.empty()) control::save_preset(options.save_preset, plan, launch.input);
    engine::FrameInput input = launch.input;
    engine.adopt(launch.plugin, input);
    control::report(launch, engine.warnings());
    for (input.frame = 0; input.frame < options.frames.value_or(1); ++input.frame) {
        input.time = launch.input.time + static_cast<double>(input.frame) / options.fps;
        for (int sample = 0; sample < render_options.samples; ++sample) {
            engine.run(input);
            engine.wait();
            input.release_triggers(plan);
        }
    }
    engine.check_guards();
    if (stage) return write_array(render_options.output, stage->draw(engine.picture()));
    const HostArray values = engine.read_back(buffer);
    write_array(render_options.output, picture ? as_shown(values, plan) : values);
}

}  // namespace easel::record
