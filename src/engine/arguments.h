#pragma once

#include "engine/store.h"

namespace easel::engine {

using Stores = std::vector<std::shared_ptr<Store>>;

/// The bytes of one step's arguments and constants, filled in afresh for each launch without allocating.
class Arguments {
public:
    /// Throws Error unless the sizes are those of the compiled kernel. The plan must outlive it.
    Arguments(const plugin::Plan& plan, const plugin::Step& step, const backend::Program& program);

    /// Swaps buffers, sets constants and launches.
    void launch(backend::Program& program, const plugin::Launch& shape, std::span<const double> slots,
                const Stores& stores);

private:
    /// As aligned as any argument may need.
    struct alignas(64) Chunk {
        std::array<std::byte, 64> bytes{};
    };

    void fill(const plugin::Argument& argument, std::byte* bytes, std::span<const double> slots,
              const Stores& stores) const;
    /// What only a host function's arguments can be.
    void fill_for_host(const backend::Program& program, const plugin::Launch& shape);
    [[nodiscard]] bool is_swapped_out(const plugin::Reference& reference) const;

    const plugin::Plan* plan_;
    const plugin::Step* step_;
    std::vector<const plugin::Argument*> all_;  ///< The arguments, then the constants.
    std::vector<std::vector<Chunk>> storage_;
    std::vector<void*> pointers_;
};

}  // namespace easel::engine
