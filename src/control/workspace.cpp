#include "control/workspace.h"

#include <algorithm>

#include "control/preset.h"
#include "core/files.h"
#include "core/text.h"
#include "easel/io.h"
#include "engine/gallery.h"

namespace easel::control {
namespace {

/// The resource that a data file would replace, or null.
const plugin::ResourceSettings* first_input(const plugin::Settings& settings) {
    const auto found = std::ranges::find_if(
        settings.resources, [](const plugin::ResourceSettings& resource) { return !resource.file.empty(); });
    return found == settings.resources.end() ? nullptr : &*found;
}

}  // namespace

Options options_for(const Options& earlier, const std::string& plugin, const std::vector<std::string>& inputs) {
    Options options{.plugin = plugin,
                    .backend = earlier.backend,
                    .device = earlier.device,
                    .fps = earlier.fps,
                    .timeout_s = earlier.timeout_s,
                    .from_command_line = false};
    options.overrides.inputs = inputs;
    options.overrides.debug = earlier.overrides.debug;
    return options;
}

Workspace::Workspace(Options options, Launch launch, SessionOptions session_options)
    : options_(std::move(options)), session_options_(std::move(session_options)) {
    session_.emplace(std::move(launch), session_options_);
    session_options_.halted_by.clear();
}

void Workspace::open(const std::string& plugin, const std::vector<std::string>& inputs) {
    const Options options = options_for(options_, plugin, inputs);
    // A file with a mistake in its settings still opens, so that a save can mend it.
    const fs::path file = engine::find_plugin(plugin);
    const plugin::Language language = language_guess(file);
    Launch launch = control::open(for_language(options, language), plugin::ScreenStorage::display, language);
    session_.emplace(std::move(launch), session_options_);
    options_ = options;
    ++generation_;
}

std::string Workspace::open_file(const fs::path& file) {
    const std::string extension = lowercase(file.extension().string());
    if (extension == ".toml" && is_preset(read_file(file))) {
        if (session_->plan() == nullptr)
            fail("{} is a preset, and no plugin is running to take it", file.filename().string());
        const std::vector<std::string> warnings = session_->load_preset(file);
        return warnings.empty() ? "Loaded the preset " + file.stem().string() : join(warnings, "\n");
    }
    if (extension != ".cu" && extension != ".cuh" && extension != ".cl" && extension != ".toml")
        return open_data(fs::absolute(file));
    open(fs::absolute(file));
    return "Opened " + file.filename().string();
}

std::string Workspace::open_data(const fs::path& file) {
    const plugin::Plan* plan = session_->plan();
    if (const plugin::ResourceSettings* input = plan != nullptr ? first_input(plan->settings) : nullptr) {
        std::vector<std::string>& inputs = options_.overrides.inputs;
        std::erase_if(inputs, [&](const std::string& earlier) { return earlier.starts_with(input->name + "="); });
        inputs.push_back(input->name + "=" + file.string());
        session_->set_inputs(inputs);
        return fmt::format("{} is now \"{}\"", file.filename().string(), input->name);
    }
    const ReadResult read = read_array(file);
    const std::string viewer =
        read.is_image ? "convolve" : (read.array.layout().dimensions == 3 ? "volume" : "heatmap");
    const plugin::Settings settings = plugin::read_settings(engine::find_plugin(viewer));
    open(viewer, {first_input(settings)->name + "=" + file.string()});
    return fmt::format("Opened {} in {}", file.filename().string(), settings.title);
}

std::string Workspace::command_line() const {
    std::vector<std::string> words{"easel", options_.plugin};
    const auto add = [&](const char* flag, const std::string& value) {
        if (!value.empty()) words.insert(words.end(), {flag, value});
    };
    const plugin::Overrides& overrides = options_.overrides;
    if (options_.backend != backend::Kind::automatic)
        add("--backend", std::string(backend::kind_names[static_cast<std::size_t>(session_->device().kind())]));
    add("--size", overrides.size);
    add("--kernel", overrides.kernel);
    add("--format", overrides.format);
    add("--block", overrides.block);
    add("--grid", overrides.grid);
    for (const std::string& arg : overrides.args) add("--arg", arg);
    for (const std::string& input : overrides.inputs) add("--input", input);
    for (const std::string& folder : overrides.include_folders) add("-I", folder);
    for (const std::string& define : overrides.defines) add("-D", define);
    if (overrides.flip) words.emplace_back("--flip");
    if (options_.fps != Options{}.fps) add("--fps", fmt::format("{}", options_.fps));
    if (const plugin::Plan* plan = session_->plan()) {
        for (const std::string& assignment : changed_controls(*plan, session_->controls().input))
            add("--set", assignment);
    }
    std::ranges::transform(words, words.begin(), shell_quote);
    return join(words, " ");
}

}  // namespace easel::control
