#pragma once

// CUDA's atomic functions. Each returns the old value.

namespace easel_cpu {

/// Keeps an argument out of template deduction, so that `atomicAdd(unsigned*, 1)` converts as it does in CUDA.
template <class T>
struct Same {
    using Type = T;
};

template <class T, class Change>
T atomic_update(T* address, Change change) {
    T old;
    __atomic_load(address, &old, __ATOMIC_RELAXED);
    T changed = change(old);
    while (!__atomic_compare_exchange(address, &old, &changed, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
        changed = change(old);
    return old;
}

}  // namespace easel_cpu

inline namespace easel_any_type {

#define EASEL_ATOMIC_NAMED(name, result)                                                                   \
    template <class T>                                                                                     \
    EASEL_ANY_TYPE T name(T* address, typename easel_cpu::Same<T>::Type value) {                           \
        return easel_cpu::atomic_update(address, [value]([[maybe_unused]] T old) -> T { return result; }); \
    }
#define EASEL_ATOMIC(name, result) \
    EASEL_ATOMIC_NAMED(name, result) EASEL_ATOMIC_NAMED(name##_block, result) EASEL_ATOMIC_NAMED(name##_system, result)

EASEL_ATOMIC(atomicAdd, old + value)
EASEL_ATOMIC(atomicSub, old - value)
EASEL_ATOMIC(atomicExch, value)
EASEL_ATOMIC(atomicMin, value < old ? value : old)
EASEL_ATOMIC(atomicMax, value > old ? value : old)
EASEL_ATOMIC(atomicAnd, (old & value))
EASEL_ATOMIC(atomicOr, old | value)
EASEL_ATOMIC(atomicXor, old ^ value)
EASEL_ATOMIC(atomicInc, old >= value ? 0 : old + 1)
EASEL_ATOMIC(atomicDec, old == 0 || old > value ? value : old - 1)
#undef EASEL_ATOMIC
#undef EASEL_ATOMIC_NAMED

template <class T>
EASEL_ANY_TYPE T atomicCAS(T* address, typename easel_cpu::Same<T>::Type expected,
                           typename easel_cpu::Same<T>::Type value) {
    __atomic_compare_exchange(address, &expected, &value, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
    return expected;
}

}  // namespace easel_any_type
