#pragma once

#include "backend/device.h"

namespace easel::engine {

/// Why a step has to keep the block that it has; empty if it may be given others.
[[nodiscard]] std::string_view why_block_is_fixed(const plugin::Pass& pass, const plugin::Step& step);

/// A block that replaces a step's default one, at every size that it suits.
class TunedBlock {
public:
    TunedBlock(const plugin::Pass& pass, const plugin::Dim3& block);

    /// The winner of the last tuning of this code on this model of device, in any process.
    [[nodiscard]] static std::optional<TunedBlock> recall(const backend::Device& device, const plugin::Plan& plan,
                                                          const plugin::Pass& pass, const plugin::Step& step);
    /// With no block, the default one has won.
    static void remember(const backend::Device& device, const plugin::Plan& plan, const plugin::Pass& pass,
                         const plugin::Step& step, const std::optional<plugin::Dim3>& block);

    /// Nothing if the device cannot take it, or if it does not divide a kernel's target.
    [[nodiscard]] std::optional<plugin::Launch> shape(const plugin::Plan& plan, const plugin::Step& step,
                                                      std::span<const double> slots,
                                                      const plugin::LaunchLimits& limits) const;

private:
    plugin::Pass pass_;  ///< As if it had been given this block.
};

}  // namespace easel::engine
