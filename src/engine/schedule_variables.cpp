// The part of Schedule that reads and writes the code's own variables, for a saved state.
#include "core/hash.h"
#include "engine/schedule.h"

namespace easel::engine {
namespace {

/// A larger variable is always saved, as comparing it would slow every reload.
constexpr std::size_t largest_compared_bytes = std::size_t{16} << 20U;

std::vector<std::byte> read_variable(backend::Device& device, std::span<const std::byte> place) {
    std::vector<std::byte> bytes(place.size());
    device.copy(bytes, place);
    return bytes;
}

std::string hash_of_bytes(std::span<const std::byte> bytes) {
    return hash_hex({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

}  // namespace

std::map<std::string, std::span<std::byte>> Schedule::variable_places() const {
    std::map<std::string, std::span<std::byte>> places;
    if (!plan_->any_step([](const plugin::Pass&, const plugin::Step& step) { return step.function.uses.variables; }))
        return places;
    for (const compile::StaticVariable& variable : binary_->variables) {
        // Each launch sets these.
        if (std::ranges::count(plan_->exports.constants, variable.name) > 0) continue;
        std::string name = variable.name;
        for (int copy = 2; places.contains(name); ++copy) name = fmt::format("{}#{}", variable.name, copy);
        places[name] = program_->variable(variable);
    }
    return places;
}

void Schedule::note_first_values() {
    first_hashes_.clear();
    if (!plan_->why_unsavable.empty()) return;
    try {
        for (const auto& [name, place] : variable_places()) {
            if (place.size() <= largest_compared_bytes)
                first_hashes_[name] = hash_of_bytes(read_variable(*device_, place));
        }
    } catch (const Error&) {
        // The plugin runs all the same, and a save meets the same error.
        first_hashes_.clear();
    }
}

// One that has not changed is left out, so that a table which is edited in the code is not undone by a state.
Variables Schedule::read_variables() const {
    Variables variables;
    for (const auto& [name, place] : variable_places()) {
        std::vector<std::byte> bytes = read_variable(*device_, place);
        const auto first = first_hashes_.find(name);
        if (first == first_hashes_.end() || first->second != hash_of_bytes(bytes)) variables[name] = std::move(bytes);
    }
    return variables;
}

void Schedule::check_variables(const Variables& variables) const {
    const std::map<std::string, std::span<std::byte>> places = variable_places();
    for (const auto& [name, bytes] : variables) {
        const auto place = places.find(name);
        if (place == places.end()) fail("it has the variable \"{}\", which the plugin does not use", name);
        if (place->second.size() != bytes.size())
            fail("its variable \"{}\" has {} bytes, and the plugin's has {}", name, bytes.size(), place->second.size());
    }
}

void Schedule::write_variables(const Variables& variables) {
    const std::map<std::string, std::span<std::byte>> places = variable_places();
    for (const auto& [name, bytes] : variables) device_->copy(places.at(name), bytes);
    has_called_ = plan_->any_step([](const plugin::Pass& pass, const plugin::Step&) { return pass.is_call(); });
}

}  // namespace easel::engine
