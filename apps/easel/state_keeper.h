#pragma once

#include <thread>

#include "flags.h"

namespace easel::app {

/// Saves a watched plugin's state now and then, on a thread of its own: to the file of `--save-state`, and to a spare
/// one that can be offered after a fault. Neither is replaced while an earlier state is on offer.
class StateKeeper {
public:
    /// With no `spare_folder`, there is no spare file.
    StateKeeper(SharedPlugin plugin, const Flags& flags, const std::filesystem::path& spare_folder);
    StateKeeper(const StateKeeper&) = delete;
    StateKeeper& operator=(const StateKeeper&) = delete;
    ~StateKeeper() = default;

    /// Stops the thread, saves to the file of `--save-state` once more, and removes the spare. Blocks, and throws
    /// Error.
    void finish();

private:
    void save_to_file();
    void keep(const std::stop_token& stop);
    [[nodiscard]] bool is_earlier_state_on_offer() const;
    [[nodiscard]] bool is_worth_a_spare() const;

    SharedPlugin plugin_;
    std::filesystem::path file_;
    double every_ms_;
    std::filesystem::path spare_;
    std::jthread thread_;
};

}  // namespace easel::app
