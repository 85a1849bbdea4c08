#include "provenance.h"

#include <algorithm>
#include <fstream>

#include "core/files.h"
#include "core/hash.h"
#include "core/text.h"
#include "io/note.h"
#include "source/preset.h"

namespace easel::app {
namespace {

/// A plugin that is reached by another path is the same one, so this line is not compared.
constexpr std::string_view plugin_key = "plugin = ";

std::string quoted_list(std::vector<std::string> texts) {
    std::ranges::transform(texts, texts.begin(), plugin::toml_quote);
    return "[" + join(texts) + "]";
}

/// Of its length and 16 MiB of it, from evenly spaced places, so that a long film does not hold up the start.
std::string video_hash(const fs::path& path) {
    constexpr std::uintmax_t blocks = 64;
    std::string block(std::size_t{256} << 10U, '\0');
    const std::uintmax_t size = fs::file_size(path);
    std::string hashes = std::to_string(size);
    std::ifstream file(path, std::ios::binary);
    for (std::uintmax_t i = 0; i < blocks && file; ++i) {
        file.seekg(static_cast<std::streamoff>(std::max<std::uintmax_t>(i * block.size(), i * size / blocks)));
        file.read(block.data(), static_cast<std::streamsize>(block.size()));
        hashes += hash_hex(std::string_view(block).substr(0, file.gcount()));
    }
    return hash_hex(hashes);
}

std::string input_hash(const engine::CompiledPlugin& plugin, const plugin::ResourceSettings& resource) {
    if (plugin.feeds.contains(resource.name)) return video_hash(resource.file);
    const HostArray& array = *plugin.files.at(resource.name);
    return hash_hex(to_string(array.extent(), 3) + array.format().name() +
                    hash_hex({reinterpret_cast<const char*>(array.bytes().data()), array.bytes().size()}));
}

std::vector<std::string> flags_of(const Flags& options, const RenderOptions& render_options) {
    const SettingFlags& overrides = options.overrides;
    std::vector<std::string> flags;
    const auto add = [&](std::string_view flag, const std::string& value) {
        if (!value.empty()) flags.push_back(fmt::format("{} {}", flag, value));
    };
    add("--size", lowercase(overrides.size));
    add("--format", overrides.format);
    add("--kernel", overrides.kernel);
    add("--block", overrides.block);
    add("--grid", overrides.grid);
    for (const std::string& arg : overrides.args) add("--arg", arg);
    for (const std::string& define : overrides.defines) add("-D", define);
    add("--range", overrides.range);
    add("--colormap", overrides.colormap);
    for (const std::string& input : overrides.inputs) add("--input", is_input_setting(input) ? input : "");
    for (const std::string& name : overrides.inits) add("--init", name);
    for (const std::string& name : overrides.calls) add("--call", name);
    for (const std::string& name : overrides.libraries) add("-l", name);
    if (overrides.flip) flags.emplace_back("--flip");
    if (overrides.specialize) flags.emplace_back("--specialize");
    if (overrides.debug) flags.emplace_back("--debug");
    for (const auto& [flag, value] : figure_flags(overrides)) flags.emplace_back(trim(flag + " " + value));
    if (render_options.scale > 0) add("--scale", std::to_string(render_options.scale));
    if (render_options.figure) flags.emplace_back("--figure");
    if (!is_same_file(options.state, options.save_state)) add("--state", options.state);
    return flags;
}

}  // namespace

Provenance::Provenance(const Flags& options, const RenderOptions& render_options, const source::PluginSource& opened,
                       std::span<const Sweep> sweeps)
    : description_(source::describe(opened.plugin()->plan)) {
    const plugin::Plan& plan = opened.plugin()->plan;
    const engine::FrameInput input = opened.input();
    std::vector<std::string> swept(sweeps.size());
    std::ranges::transform(sweeps, swept.begin(), &Sweep::text);
    std::vector<std::string> pressed;
    for (const plugin::Param& param : plan.params) {
        if (param.trigger && engine::value_of(param, input.params)[0] != 0) pressed.push_back(param.name);
    }
    before_buffer_ = fmt::format("\n[render]\n{}{}\ncode = \"{}\"\nbackend = \"{}\"\nflags = {}\n", plugin_key,
                                 plugin::toml_quote(options.plugin), plan.settings.code_hash,
                                 backend::kind_names[static_cast<std::size_t>(opened.device().kind())],
                                 quoted_list(flags_of(options, render_options)));
    settings_ =
        fmt::format("fps = {}\nsamples = {}\nsweeps = {}\npressed = {}\nindependent = {}\n", options.fps,
                    render_options.samples, quoted_list(swept), quoted_list(pressed), render_options.independent);
    for (const plugin::ResourceSettings& resource : plan.settings.resources) {
        if (!resource.file.empty())
            settings_ += fmt::format("inputs.{} = \"{}\"\n", resource.name, input_hash(*opened.plugin(), resource));
    }
}

std::string Provenance::note_for(const engine::FrameInput& input, const std::string& buffer) const {
    return fmt::format("{}{}buffer = {}\n{}frame = {}\ntime = {}\n", source::preset_text(description_, input),
                       before_buffer_, plugin::toml_quote(buffer), settings_, input.frame, input.time);
}

bool Provenance::is_finished(const fs::path& file, const engine::FrameInput& input, const std::string& buffer) const {
    // A file is renamed into place when it is whole, but a power cut or a broken copy can still leave part of one.
    if (std::error_code ignored; !fs::is_regular_file(file, ignored) || io::is_cut_short(file)) return false;
    constexpr std::string_view fix = "leave out --resume to replace the frames, or choose another name";
    const std::string found = io::read_note(file).value_or("");
    if (found.empty()) fail("--resume: {} has no record of how it was made; {}", shown_path(file), fix);
    const std::string wanted = note_for(input, buffer);
    const std::vector<std::string_view> theirs = split(found, '\n');
    const std::vector<std::string_view> ours = split(wanted, '\n');
    const auto [their_line, our_line] =
        std::ranges::mismatch(theirs, ours, [&](std::string_view a, std::string_view b) {
            // A parameter may be called "plugin" too.
            return a == b || (b.data() > &wanted[wanted.rfind("\n[render]\n")] && b.starts_with(plugin_key));
        });
    if (their_line == theirs.end() && our_line == ours.end()) return true;
    const auto line = [](auto at, const std::vector<std::string_view>& lines) {
        return at == lines.end() || at->empty() ? std::string_view("nothing there") : *at;
    };
    fail("--resume: the settings differ: {} was made with {}, and this run has {}; {}", shown_path(file),
         line(their_line, theirs), line(our_line, ours), fix);
}

}  // namespace easel::app
