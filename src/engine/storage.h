#pragma once

#include <functional>

#include "engine/arguments.h"
#include "engine/loader.h"

namespace easel::engine {

/// What one version of a plugin holds: the slots that its formulas read, and a store for each resource.
class Storage {
public:
    /// Shares the stores of `earlier`, if there is one, that have the same names, and takes its parameters and window.
    /// The device and the plugin must outlive it. Call `resize` before any store is used.
    Storage(backend::Device& device, const CompiledPlugin& plugin, const Storage* earlier);

    [[nodiscard]] std::span<const double> slots() const { return slots_; }
    /// Returns whether any of them changed.
    bool set(int first_slot, std::span<const double> values);
    void set(int slot, double value) { slots_[slot] = value; }

    [[nodiscard]] const Stores& stores() const { return stores_; }
    [[nodiscard]] Store& operator[](int resource) const { return *stores_[resource]; }

    /// The layout of each resource that the slots call for, which become its slots too. Throws Error.
    [[nodiscard]] std::vector<Layout> wanted_layouts();
    /// Gives each store the size that the slots call for, and tells `on_new` of each that starts afresh. Throws Error.
    void resize(const std::function<void(int resource)>& on_new);
    /// Brings the inputs that follow `time` up to date. Returns whether any moved on to another frame.
    bool follow_feeds(double time);
    void restore_initial();

private:
    Layout settle_layout(int resource);

    backend::Device* device_;
    const CompiledPlugin* plugin_;
    std::vector<double> slots_;
    Stores stores_;
    std::map<int, std::int64_t> fed_;  ///< By resource, the index of the feed's frame that it holds.
};

}  // namespace easel::engine
