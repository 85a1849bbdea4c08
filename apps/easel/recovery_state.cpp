#include "recovery_state.h"

#include <algorithm>

namespace easel::app {
namespace {

void copy_text(std::string_view text, std::span<char> out) { out[text.copy(out.data(), out.size() - 1)] = '\0'; }

}  // namespace

RecoveryState::RecoveryState(const std::filesystem::path& folder) { copy_text(folder.native(), folder_); }

void RecoveryState::save(const Flags& flags, plugin::Language language, const source::Controls& controls,
                         Geometry window, const Preferences& preferences, const std::filesystem::path& last_state) {
    const int next = current_ == 0 ? 1 : 0;
    State& state = states_[next];
    copy_text(flags.plugin, state.plugin);
    copy_text((controls.offered_state.empty() ? last_state : controls.offered_state).native(), state.last_state);
    state.keeps_flags = flags.from_command_line;
    state.input_count = std::min(flags.overrides.inputs.size(), state.inputs.size());
    for (std::size_t i = 0; i < state.input_count; ++i) copy_text(flags.overrides.inputs[i], state.inputs[i]);
    state.preferences = preferences;
    state.language = language;
    state.window = window;
    state.rate = controls.rate;
    state.until = controls.until;
    const engine::FrameInput& input = controls.input;
    state.time = input.time;
    state.frame = input.frame;
    state.view = input.view;
    state.camera = input.camera;
    state.specialize = input.specialize;
    state.param_count = 0;
    for (const auto& [name, value] : input.params) {
        if (state.param_count == state.params.size()) break;
        Param& param = state.params[state.param_count++];
        copy_text(name, param.name);
        param.count = std::min(value.size(), param.value.size());
        std::copy_n(value.begin(), param.count, param.value.begin());
    }
    current_ = next;
}

void RecoveryState::set_fault(std::string_view message) { copy_text(message, fault_); }

Flags RecoveryState::flags(const Flags& original) const {
    Flags flags = state().keeps_flags ? original : flags_for(original, state().plugin.data(), {});
    flags.overrides.inputs.clear();
    for (const auto& input : std::span(state().inputs).first(state().input_count))
        flags.overrides.inputs.emplace_back(input.data());
    return flags;
}

void RecoveryState::restore(engine::FrameInput& input) const {
    input.time = state().time;
    input.frame = state().frame;
    input.view = state().view;
    input.camera = state().camera;
    input.specialize = state().specialize;
    for (const Param& param : std::span(state().params).first(state().param_count)) {
        input.params[param.name.data()].assign(param.value.begin(),
                                               param.value.begin() + static_cast<std::ptrdiff_t>(param.count));
    }
}

SharedPlugin RecoveryState::resume(const Flags& flags, plugin::ScreenStorage storage) const {
    SharedPlugin resumed = open_plugin(for_language(flags, language()), storage, language());
    resumed->edit([&](source::Controls& controls) {
        restore(controls.input);
        controls.rate = state().rate;
        controls.until = state().until;
        controls.playing = false;
        controls.halted_by = fault();
        if (source::is_state_file(state().last_state.data())) controls.offered_state = state().last_state.data();
    });
    return resumed;
}

}  // namespace easel::app
