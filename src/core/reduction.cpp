#include "core/reduction.h"

#include "core/parallel.h"

namespace easel {

ChannelTotals reduce_on_host(const void* data, const Reduction& what) {
    constexpr std::size_t pieces = 64;
    std::array<ChannelTotals, pieces> parts{};
    const Format stored{what.format.scalar, what.format.channels};
    const auto reduce_pieces = [&](std::size_t first_piece, std::size_t end_piece) {
        for (std::size_t piece = first_piece; piece < end_piece; ++piece) {
            ChannelTotals totals{};
            for (std::size_t i = what.count * piece / pieces; i < what.count * (piece + 1) / pieces; ++i) {
                add_element(totals, stored.channels, what.channels,
                            [&](int c) { return load_channel<double>(data, stored, i * stored.channels + c); });
            }
            parts[piece] = totals;
        }
    };
    parallel_for(pieces, pixels_ms(what.count), std::cref(reduce_pieces));
    ChannelTotals all{};
    for (const ChannelTotals& part : parts) {
        for (int c = 0; c < reduced_channels; ++c) all[c].add(part[c]);
    }
    return all;
}

}  // namespace easel
