#pragma once

// Precedes each C++ file of a plugin whose host code runs.

#include <type_traits>
#include <utility>

#include "abi.h"

namespace easel_host {

template <class Result, class... Arguments, std::size_t... Index>
int call_with(Result (*function)(Arguments...), void* const* arguments, std::index_sequence<Index...> /*indices*/) {
    const auto call = [&]() -> Result {
        return function(static_cast<Arguments>(*static_cast<std::remove_reference_t<Arguments>*>(arguments[Index]))...);
    };
    if constexpr (std::is_enum_v<Result>) {
        return static_cast<int>(call());
    } else {
        call();
        return 0;
    }
}

template <class Result, class... Arguments>
int call_with(Result (*function)(Arguments...), void* const* arguments) {
    return call_with(function, arguments, std::index_sequence_for<Arguments...>{});
}

template <class... Arguments>
const std::size_t* sizes_of(void (* /*kernel*/)(Arguments...)) {
    static constexpr std::size_t sizes[] = {sizeof(Arguments)..., 0};
    return sizes;
}

}  // namespace easel_host

#define EASEL_VISIBLE extern "C" __attribute__((visibility("default")))

// The pointer leads to the function's debug information.
#define EASEL_CALL(thunk, pointer, ...)              \
    EASEL_VISIBLE const auto pointer = &__VA_ARGS__; \
    EASEL_VISIBLE int thunk(void* const* easel_arguments) { return easel_host::call_with(pointer, easel_arguments); }
