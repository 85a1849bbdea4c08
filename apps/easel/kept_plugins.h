#pragma once

#include "control/front_end.h"
#include "flags.h"

namespace easel::app {

/// The plugins that the user has left, each paused with all that it holds, so that there is a way back to it.
class KeptPlugins {
public:
    struct Kept {
        SharedPlugin plugin;
        Flags flags;
        control::Session::Viewpoint viewpoint;
        control::KeptPlugin summary;
        double shown_ms = 0;  ///< How long it has been the open one.
    };

    /// Where a plugin joins the line in which Back visits them.
    enum class Turn : std::uint8_t { next, last };
    void add(Kept kept, Turn turn);
    /// The index counts from the one that Back leads to, as do the summaries.
    Kept take(std::size_t index);
    [[nodiscard]] std::optional<std::size_t> find(const std::filesystem::path& file) const;
    [[nodiscard]] std::vector<control::KeptPlugin> summaries() const;

    /// While there are too many, or they take too much of the host's memory, closes the one that was open for the
    /// shortest time: a demo that was glanced at goes before a long simulation. It spares the next one, and one more.
    /// Returns a line for the user about each.
    [[nodiscard]] std::vector<std::string> close_excess();

private:
    [[nodiscard]] std::size_t host_bytes() const;

    std::vector<Kept> kept_;
};

/// The memory that a stopped plugin's screen, buffers and inputs take on its device.
[[nodiscard]] std::size_t held_bytes(source::PluginSource& plugin);

}  // namespace easel::app
