#pragma once

// Runs a kernel's blocks on the calling thread.

#include "../pixel.h"

// Inlining everything doubles the time of a compile.
#ifdef EASEL_QUICK
#define EASEL_FLATTEN
#else
#define EASEL_FLATTEN __attribute__((flatten))
#endif

namespace easel_runtime {

/// An element as it waits to be stored. Four bytes wait as one word, or GCC would compute enough pixels at once to fill
/// a register with bytes, which takes four times the code.
template <class Element>
inline Element staged(const Element& element) {
    return element;
}
inline unsigned staged(uchar4 v) { return v.x | v.y << 8U | v.z << 16U | static_cast<unsigned>(v.w) << 24U; }
inline unsigned staged(Pack<unsigned char, 4> v) {
    return staged(uchar4{v.parts[0], v.parts[1], v.parts[2], v.parts[3]});
}

/// Inlines all that the pixel function calls, so that GCC can compute several pixels at once. It does that only where
/// it proves the result the same, and results go to a local array first since none of the function's pointers can reach
/// it.
template <int Run, class Function>
EASEL_FLATTEN inline void fill(void* out, int width, int height, int /*depth*/, Function element) {
    using Element = decltype(element(Place{}));
    const uint3 at = easel_cpu::block.block_index;
    const int first = static_cast<int>(at.x) * easel_cpu::pixel_segment;
    const int count = min(easel_cpu::pixel_segment, width - first);
    Element* const segment = static_cast<Element*>(out) + (static_cast<size_t>(at.z) * height + at.y) * width + first;
    const auto place = [&](int i) {
        return Place{first + i, static_cast<int>(at.y), static_cast<int>(at.z), width, height};
    };
    if constexpr (sizeof(Element) <= 32 && __is_trivial(Element)) {
        alignas(64) decltype(easel_runtime::staged(*segment)) results[easel_cpu::pixel_segment];
        for (int i = 0; i < count; ++i) results[i] = easel_runtime::staged(element(place(i)));
        memcpy(segment, results, count * sizeof(Element));
    } else {
        for (int i = 0; i < count; ++i) segment[i] = element(place(i));
    }
}

}  // namespace easel_runtime

namespace easel_cpu {

inline uint3 unflatten(size_t rank, dim3 size) {
    return {static_cast<unsigned>(rank % size.x), static_cast<unsigned>(rank / size.x % size.y),
            static_cast<unsigned>(rank / size.x / size.y)};
}

template <class Thread>
void run_in_turn(Thread& thread) {
    const dim3 size = blockDim;
    for (unsigned z = 0; z < size.z; ++z) {
        for (unsigned y = 0; y < size.y; ++y) {
            for (unsigned x = 0; x < size.x; ++x) {
                block.thread_index = {x, y, z};
                thread();
            }
        }
    }
}

inline void enter(const Launch& launch) {
    block.launch = &launch;
    blockDim = {launch.block[0], launch.block[1], launch.block[2]};
    gridDim = {launch.grid[0], launch.grid[1], launch.grid[2]};
}

// Barriers and warp operations wait for the threads between these two.
inline void start_threads(unsigned count) {
    block.live = count;
    for (unsigned first = 0; first < count; first += 32)
        block.warps[first / 32].live = count - first >= 32 ? ~0U : (1U << (count - first)) - 1;
}

inline void end_thread(unsigned rank) {
    --block.live;
    block.warps[rank / 32].live &= ~(1U << rank % 32);
    block.idle_turns = 0;
}

template <class Thread>
void run_on_fibers(Thread& thread) {
    const unsigned count = blockDim.x * blockDim.y * blockDim.z;
    start_threads(count);
    const auto body = [](void* context, unsigned rank) {
        block.rank = rank;
        block.thread_index = unflatten(rank, blockDim);
        (*static_cast<Thread*>(context))();
        end_thread(rank);
    };
    block.launch->host->run_fibers(count, body, &thread, &count);
}

template <auto Kernel, bool Cooperative, class... Arguments>
struct Runner {
    static constexpr size_t sizes[] = {sizeof(Arguments)..., 0};

    template <class Number, Number... Index>
    struct Unpacker {
        static void run(const Launch& launch, size_t first, size_t last) {
            enter(launch);
            // Local copies, which the compiler knows that no store changes.
            auto thread = [... values = *static_cast<const Arguments*>(launch.arguments[Index])] { Kernel(values...); };
            for (size_t rank = first; rank < last; ++rank) {
                block.block_index = unflatten(rank, gridDim);
                if constexpr (Cooperative) run_on_fibers(thread);
                if constexpr (!Cooperative) run_in_turn(thread);
            }
            block.launch = nullptr;
        }
    };

    // <utility> would add to every compile.
#if __has_builtin(__make_integer_seq)
    using All = __make_integer_seq<Unpacker, size_t, sizeof...(Arguments)>;
#else
    using All = Unpacker<size_t, __integer_pack(sizeof...(Arguments))...>;
#endif
};

template <auto Kernel, bool Cooperative, class... Arguments>
constexpr Entry entry_of(void (*)(Arguments...)) {
    using Run = Runner<Kernel, Cooperative, Arguments...>;
    return {Run::All::run, Run::sizes};
}

}  // namespace easel_cpu

#define EASEL_EXPORT extern "C" __attribute__((visibility("default"), externally_visible))
#define EASEL_KEEP(name, ...) EASEL_EXPORT const auto name = &__VA_ARGS__;
#define EASEL_ENTRY(name, cooperative, ...) \
    EASEL_EXPORT const easel_cpu::Entry name = easel_cpu::entry_of<&__VA_ARGS__, cooperative>(&__VA_ARGS__);
#define EASEL_PIXEL_ENTRY EASEL_ENTRY

#ifdef EASEL_DEBUG
#include "stray_access.h"
#endif
