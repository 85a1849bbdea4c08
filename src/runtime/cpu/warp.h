#pragma once

// Warp shuffles, votes and reductions, over each 32 consecutive threads of a block.

namespace easel_cpu {

inline unsigned lane() { return block.rank % 32; }

/// Waits for the lanes of `mask`; each then has the value of its `source` lane, and the lanes whose value is not 0.
inline const Warp::Lane& exchange(unsigned mask, unsigned long long value, unsigned source) {
    EASEL_USES(cooperation);
    Warp& warp = block.warps[block.rank / 32];
    const unsigned self = lane();
    mask |= 1U << self;
    warp.lanes[self] = {mask, source, value};
    warp.waiting |= 1U << self;
    wait_until([&] {
        if ((warp.waiting >> self & 1U) == 0) return true;
        const unsigned group = mask & warp.live;
        if ((warp.waiting & group) != group) return false;
        unsigned votes = 0;
        for (unsigned i = 0; i < 32; ++i) {
            if ((group >> i & 1U) == 0) continue;
            // That lane is still in an earlier operation, with other partners.
            if ((warp.lanes[i].mask & warp.live) != group) return false;
            votes |= warp.lanes[i].value != 0 ? 1U << i : 0;
        }
        for (unsigned i = 0; i < 32; ++i) {
            Warp::Lane& other = warp.lanes[i];
            if ((group >> i & 1U) == 0) continue;
            other.received = warp.lanes[(group >> other.source & 1U) != 0 ? other.source : i].value;
            other.votes = votes;
        }
        warp.waiting &= ~group;
        return true;
    });
    return warp.lanes[self];
}

template <class T>
T shuffle(unsigned mask, T value, unsigned source) {
    static_assert(sizeof(T) <= 8, "a shuffle moves 8 bytes at most");
    unsigned long long bits = 0;
    memcpy(&bits, &value, sizeof value);
    memcpy(&value, &exchange(mask, bits, source % 32).received, sizeof value);
    return value;
}

// The lane that each kind of shuffle reads, in groups of `width` lanes. Only the low five bits of the operand count.

inline unsigned lane_at(int source, int width) { return (lane() & -width) | (source & (width - 1)); }

inline unsigned lane_before(unsigned delta, int width) {
    return lane() % width >= delta % 32 ? lane() - delta % 32 : lane();
}

inline unsigned lane_after(unsigned delta, int width) {
    return lane() % width + delta % 32 < static_cast<unsigned>(width) ? lane() + delta % 32 : lane();
}

inline unsigned lane_across(int bits, int width) {
    const unsigned other = (lane() ^ bits) % 32;
    return other <= (lane() | (width - 1)) ? other : lane();
}

/// Folds the values of the lanes in `mask`, in order.
template <class T, class Fold>
T reduce(unsigned mask, T value, Fold fold) {
    T result = value;
    bool first = true;
    const unsigned group = exchange(mask, 1, 0).votes;
    for (unsigned i = 0; i < 32; ++i) {
        if ((group >> i & 1U) == 0) continue;
        const T other = shuffle(group, value, i);
        result = first ? other : fold(result, other);
        first = false;
    }
    return result;
}

}  // namespace easel_cpu

inline unsigned __ballot_sync(unsigned mask, int vote) { return easel_cpu::exchange(mask, vote != 0 ? 1 : 0, 0).votes; }
inline int __any_sync(unsigned mask, int vote) { return __ballot_sync(mask, vote) != 0 ? 1 : 0; }
inline int __all_sync(unsigned mask, int vote) { return __ballot_sync(mask, vote == 0 ? 1 : 0) == 0 ? 1 : 0; }
inline void __syncwarp(unsigned mask = ~0U) { __ballot_sync(mask, 0); }

inline namespace easel_any_type {

template <class T>
EASEL_ANY_TYPE T __shfl_sync(unsigned mask, T value, int source, int width = warpSize) {
    return easel_cpu::shuffle(mask, value, easel_cpu::lane_at(source, width));
}

template <class T>
EASEL_ANY_TYPE T __shfl_up_sync(unsigned mask, T value, unsigned delta, int width = warpSize) {
    return easel_cpu::shuffle(mask, value, easel_cpu::lane_before(delta, width));
}

template <class T>
EASEL_ANY_TYPE T __shfl_down_sync(unsigned mask, T value, unsigned delta, int width = warpSize) {
    return easel_cpu::shuffle(mask, value, easel_cpu::lane_after(delta, width));
}

template <class T>
EASEL_ANY_TYPE T __shfl_xor_sync(unsigned mask, T value, int bits, int width = warpSize) {
    return easel_cpu::shuffle(mask, value, easel_cpu::lane_across(bits, width));
}

template <class T>
EASEL_ANY_TYPE auto __reduce_add_sync(unsigned mask, T value) {
    using Sum = decltype(value + value);
    return easel_cpu::reduce<Sum>(mask, value, [](Sum a, Sum b) { return a + b; });
}

template <class T>
EASEL_ANY_TYPE T __reduce_min_sync(unsigned mask, T value) {
    return easel_cpu::reduce(mask, value, [](T a, T b) { return a < b ? a : b; });
}

template <class T>
EASEL_ANY_TYPE T __reduce_max_sync(unsigned mask, T value) {
    return easel_cpu::reduce(mask, value, [](T a, T b) { return a > b ? a : b; });
}

}  // namespace easel_any_type
