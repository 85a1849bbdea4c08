// Linked into each plugin whose host code runs. It guards the calls, and keeps a list of what they allocate.
//
// The linker sends the plugin's calls of NAME to `__wrap_NAME`, for each such function that is named here, and drops
// those that the plugin does not use. So this needs no header of CUDA's: every handle is a pointer or an int.

#include <cxxabi.h>

#include <csetjmp>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <map>
#include <mutex>
#include <new>

#include "abi.h"

// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses)
extern "C" {
extern void* __dso_handle __attribute__((visibility("hidden")));
int cudaGetLastError();
const char* cudaGetErrorName(int);
const char* cudaGetErrorString(int);
[[noreturn]] void __real_exit(int);
void* __real_malloc(size_t);
void __real_free(void*);
}

namespace easel_host {
namespace {

using Handle = std::uintptr_t;
using Release = void(Handle);

/// For the list itself, whose `delete` would otherwise come back to it.
template <class T>
struct Unlisted {
    using value_type = T;

    Unlisted() = default;
    template <class Other>
    explicit Unlisted(const Unlisted<Other>& /*other*/) {}

    T* allocate(std::size_t count) { return static_cast<T*>(__real_malloc(count * sizeof(T))); }
    void deallocate(T* memory, std::size_t /*count*/) { __real_free(memory); }
    friend bool operator==(Unlisted, Unlisted) = default;
};

template <class Key, class Value, class Order = std::less<>>
using Map = std::map<Key, Value, Order, Unlisted<std::pair<const Key, Value>>>;

class Ledger {
public:
    void note(Release* release, Handle handle) {
        const std::lock_guard lock(mutex_);
        held_[{release, handle}] = ++count_;
    }

    void forget(Release* release, Handle handle) {
        const std::lock_guard lock(mutex_);
        held_.erase({release, handle});
    }

    [[nodiscard]] bool has(Release* release, Handle handle) {
        const std::lock_guard lock(mutex_);
        return held_.contains({release, handle});
    }

    /// The newest first, as a texture must go before its array.
    void release_all() {
        Map<std::uint64_t, Held, std::greater<>> newest_first;
        for (const auto& [held, number] : held_) newest_first[number] = held;
        held_.clear();
        for (const auto& [number, held] : newest_first) held.first(held.second);
    }

private:
    using Held = std::pair<Release*, Handle>;

    std::mutex mutex_;
    Map<Held, std::uint64_t> held_;
    std::uint64_t count_ = 0;
};

/// It outlives every static destructor.
Ledger& ledger() {
    alignas(Ledger) static char memory[sizeof(Ledger)];
    static Ledger& instance = *new (memory) Ledger;
    return instance;
}

/// The release of what is Easel's.
void leave_alone(Handle /*memory*/) {}

struct Extent {
    std::size_t width, height, depth;
};

thread_local std::jmp_buf* call_start = nullptr;
thread_local int exit_code = 0;

template <class... Values>
void end_with(Ending& ending, Ending::Kind kind, const char* format, Values... values) {
    ending.kind = kind;
    std::snprintf(ending.text, sizeof ending.text, format, values...);
}

void run_guarded(Thunk* thunk, void* const* arguments, bool returns_status, Ending& ending) {
    try {
        const int status = thunk(arguments);
        const int unchecked = cudaGetLastError();
        if (returns_status && status != 0) {
            end_with(ending, Ending::failed, "it returned %s (%s)", cudaGetErrorName(status),
                     cudaGetErrorString(status));
        } else if (unchecked != 0) {
            end_with(ending, Ending::failed, "a launch or a CUDA call in it gave %s (%s), which it did not check",
                     cudaGetErrorName(unchecked), cudaGetErrorString(unchecked));
        }
    } catch (const std::exception& error) {
        end_with(ending, Ending::stopped, "an exception: %s", error.what());
    } catch (const char* text) {
        end_with(ending, Ending::stopped, "an exception: %s", text);
    } catch (...) {
        end_with(ending, Ending::stopped, "%s", "an exception");
    }
}

}  // namespace
}  // namespace easel_host

using easel_host::Extent;
using easel_host::Handle;
using easel_host::ledger;

#pragma GCC visibility push(default)
extern "C" void easel_run_call(easel_host::Thunk* thunk, void* const* arguments, bool returns_status,
                               easel_host::Ending* ending) {
    using namespace easel_host;
    ending->kind = Ending::returned;
    // The program that hosts the plugin may share this runtime, and have left an error in it.
    cudaGetLastError();
    std::jmp_buf start;
    call_start = &start;
    if (setjmp(start) == 0) {
        run_guarded(thunk, arguments, returns_status, *ending);
    } else {
        end_with(*ending, Ending::stopped, "a call to exit(%d)", exit_code);
    }
    call_start = nullptr;
}

extern "C" void easel_lend(void* memory) { ledger().note(easel_host::leave_alone, reinterpret_cast<Handle>(memory)); }

extern "C" void easel_unload() {
    abi::__cxa_finalize(&__dso_handle);
    ledger().release_all();
}
#pragma GCC visibility pop

extern "C" [[noreturn]] void __wrap_exit(int code) {
    if (easel_host::call_start == nullptr) __real_exit(code);
    easel_host::exit_code = code;
    std::longjmp(*easel_host::call_start, 1);
}

// The C library's random numbers would not start over with the plugin, so it has generators of its own.
namespace {
struct Generators {
    Generators() { initstate_r(1, table, sizeof table, &plain); }

    std::mutex mutex;
    alignas(std::int32_t) char table[128]{};
    random_data plain{};
    drand48_data wide{};
};

Generators& easel_generators() {
    static Generators instance;
    return instance;
}
}  // namespace

#define EASEL_DRAWS(Result, name, draw, generator, Value)     \
    extern "C" Result __wrap_##name() {                       \
        const std::lock_guard lock(easel_generators().mutex); \
        Value value = 0;                                      \
        draw(&easel_generators().generator, &value);          \
        return value;                                         \
    }
EASEL_DRAWS(int, rand, random_r, plain, std::int32_t)
EASEL_DRAWS(long, random, random_r, plain, std::int32_t)
EASEL_DRAWS(double, drand48, drand48_r, wide, double)
EASEL_DRAWS(long, lrand48, lrand48_r, wide, long)
EASEL_DRAWS(long, mrand48, mrand48_r, wide, long)

#define EASEL_SEEDS(name, seed, generator, Value)             \
    extern "C" void __wrap_##name(Value value) {              \
        const std::lock_guard lock(easel_generators().mutex); \
        seed(value, &easel_generators().generator);           \
    }
EASEL_SEEDS(srand, srandom_r, plain, unsigned)
EASEL_SEEDS(srandom, srandom_r, plain, unsigned)
EASEL_SEEDS(srand48, srand48_r, wide, long)
EASEL_SEEDS(lcong48, lcong48_r, wide, unsigned short*)
extern "C" unsigned short* __wrap_seed48(unsigned short* seed) {
    seed48_r(seed, &easel_generators().wide);
    return easel_generators().wide.__old_x;
}

// The device is Easel's to choose and to keep.
#define EASEL_IGNORED(name) \
    extern "C" int __wrap_##name() { return 0; }
EASEL_IGNORED(cudaSetDevice)
EASEL_IGNORED(cudaSetDeviceFlags)
EASEL_IGNORED(cudaGLSetGLDevice)
EASEL_IGNORED(cudaDeviceReset)
EASEL_IGNORED(cudaThreadExit)

#define EASEL_RELEASES(name, Type)                                           \
    extern "C" int __real_##name(Type);                                      \
    static void easel_##name(Handle handle) { __real_##name((Type)handle); } \
    extern "C" int __wrap_##name(Type handle) {                              \
        ledger().forget(easel_##name, (Handle)handle);                       \
        return __real_##name(handle);                                        \
    }

/// Among the `parameters` is `out`, which gets the handle.
#define EASEL_MAKES(name, release, parameters, arguments)                \
    extern "C" int __real_##name parameters;                             \
    extern "C" int __wrap_##name parameters {                            \
        const int status = __real_##name arguments;                      \
        if (status == 0) ledger().note(easel_##release, (Handle) * out); \
        return status;                                                   \
    }

EASEL_RELEASES(cudaFree, void*)
EASEL_MAKES(cudaMalloc, cudaFree, (void** out, size_t size), (out, size))
EASEL_MAKES(cudaMallocManaged, cudaFree, (void** out, size_t size, unsigned flags), (out, size, flags))
EASEL_MAKES(cudaMallocPitch, cudaFree, (void** out, size_t* pitch, size_t x, size_t y), (out, pitch, x, y))
EASEL_MAKES(cudaMalloc3D, cudaFree, (void** out, Extent extent), (out, extent))
EASEL_MAKES(cudaMallocAsync, cudaFree, (void** out, size_t size, void* stream), (out, size, stream))
extern "C" int __real_cudaFreeAsync(void*, void*);
extern "C" int __wrap_cudaFreeAsync(void* memory, void* stream) {
    ledger().forget(easel_cudaFree, reinterpret_cast<Handle>(memory));
    return __real_cudaFreeAsync(memory, stream);
}

EASEL_RELEASES(cudaFreeHost, void*)
EASEL_MAKES(cudaMallocHost, cudaFreeHost, (void** out, size_t size), (out, size))
EASEL_MAKES(cudaHostAlloc, cudaFreeHost, (void** out, size_t size, unsigned flags), (out, size, flags))
EASEL_RELEASES(cudaHostUnregister, void*)
extern "C" int __real_cudaHostRegister(void*, size_t, unsigned);
extern "C" int __wrap_cudaHostRegister(void* memory, size_t size, unsigned flags) {
    const int status = __real_cudaHostRegister(memory, size, flags);
    if (status == 0) ledger().note(easel_cudaHostUnregister, reinterpret_cast<Handle>(memory));
    return status;
}

EASEL_RELEASES(cudaFreeArray, void*)
EASEL_MAKES(cudaMallocArray, cudaFreeArray, (void** out, void* format, size_t x, size_t y, unsigned flags),
            (out, format, x, y, flags))
EASEL_MAKES(cudaMalloc3DArray, cudaFreeArray, (void** out, void* format, Extent extent, unsigned flags),
            (out, format, extent, flags))
EASEL_RELEASES(cudaFreeMipmappedArray, void*)
EASEL_MAKES(cudaMallocMipmappedArray, cudaFreeMipmappedArray,
            (void** out, void* format, Extent extent, unsigned levels, unsigned flags),
            (out, format, extent, levels, flags))
EASEL_RELEASES(cudaDestroyTextureObject, void*)
EASEL_MAKES(cudaCreateTextureObject, cudaDestroyTextureObject, (void** out, void* resource, void* sampling, void* view),
            (out, resource, sampling, view))
EASEL_RELEASES(cudaDestroySurfaceObject, void*)
EASEL_MAKES(cudaCreateSurfaceObject, cudaDestroySurfaceObject, (void** out, void* resource), (out, resource))

// Every stream waits for the default one, through which the passes before and after the call are ordered.
EASEL_RELEASES(cudaStreamDestroy, void*)
EASEL_MAKES(cudaStreamCreate, cudaStreamDestroy, (void** out), (out))
EASEL_MAKES(cudaStreamCreateWithFlags, cudaStreamDestroy, (void** out, unsigned flags), (out, flags & ~1U))
EASEL_MAKES(cudaStreamCreateWithPriority, cudaStreamDestroy, (void** out, unsigned flags, int priority),
            (out, flags & ~1U, priority))
EASEL_RELEASES(cudaEventDestroy, void*)
EASEL_MAKES(cudaEventCreate, cudaEventDestroy, (void** out), (out))
EASEL_MAKES(cudaEventCreateWithFlags, cudaEventDestroy, (void** out, unsigned flags), (out, flags))
EASEL_RELEASES(cudaGraphDestroy, void*)
EASEL_MAKES(cudaGraphCreate, cudaGraphDestroy, (void** out, unsigned flags), (out, flags))
EASEL_MAKES(cudaStreamEndCapture, cudaGraphDestroy, (void* stream, void** out), (stream, out))
EASEL_RELEASES(cudaGraphExecDestroy, void*)
EASEL_MAKES(cudaGraphInstantiate, cudaGraphExecDestroy, (void** out, void* graph, unsigned long long flags),
            (out, graph, flags))
EASEL_MAKES(cudaGraphInstantiateWithFlags, cudaGraphExecDestroy, (void** out, void* graph, unsigned long long flags),
            (out, graph, flags))

EASEL_RELEASES(cufftDestroy, int)
EASEL_MAKES(cufftCreate, cufftDestroy, (int* out), (out))
EASEL_MAKES(cufftPlan1d, cufftDestroy, (int* out, int x, int type, int batch), (out, x, type, batch))
EASEL_MAKES(cufftPlan2d, cufftDestroy, (int* out, int x, int y, int type), (out, x, y, type))
EASEL_MAKES(cufftPlan3d, cufftDestroy, (int* out, int x, int y, int z, int type), (out, x, y, z, type))
EASEL_MAKES(cufftPlanMany, cufftDestroy,
            (int* out, int rank, int* sides, int* from, int from_stride, int from_step, int* to, int to_stride,
             int to_step, int type, int batch),
            (out, rank, sides, from, from_stride, from_step, to, to_stride, to_step, type, batch))
EASEL_RELEASES(cublasDestroy_v2, void*)
EASEL_MAKES(cublasCreate_v2, cublasDestroy_v2, (void** out), (out))
EASEL_RELEASES(curandDestroyGenerator, void*)
EASEL_MAKES(curandCreateGenerator, curandDestroyGenerator, (void** out, int type), (out, type))

// Host memory. The C and C++ libraries may free a small block, or one from plain `new`, out of this file's sight, and
// it would then be freed twice. So only large blocks from `malloc` and `new[]` are listed.
constexpr size_t least_listed_bytes = size_t{64} << 10U;

extern "C" {
void *__real_calloc(size_t, size_t), *__real_realloc(void*, size_t), *__real__Znam(size_t);
void __real__ZdaPv(void*), __real__ZdlPv(void*);

static void easel_free(Handle memory) { __real_free(reinterpret_cast<void*>(memory)); }
static void easel_delete_array(Handle memory) { __real__ZdaPv(reinterpret_cast<void*>(memory)); }

static void* easel_listed(easel_host::Release* release, void* memory, size_t size) {
    if (memory != nullptr && size >= least_listed_bytes) ledger().note(release, reinterpret_cast<Handle>(memory));
    return memory;
}

void* __wrap_malloc(size_t size) { return easel_listed(easel_free, __real_malloc(size), size); }
void* __wrap_calloc(size_t count, size_t size) {
    return easel_listed(easel_free, __real_calloc(count, size), count * size);
}
void* __wrap_realloc(void* memory, size_t size) {
    ledger().forget(easel_free, reinterpret_cast<Handle>(memory));
    return easel_listed(easel_free, __real_realloc(memory, size), size);
}
void* __wrap__Znam(size_t size) { return easel_listed(easel_delete_array, __real__Znam(size), size); }

// Programs mix up `free`, `delete` and `delete[]`, and get away with it. A set-up function may also free the data that
// it was given.
static void* easel_unlisted(void* memory) {
    if (ledger().has(easel_host::leave_alone, reinterpret_cast<Handle>(memory))) return nullptr;
    for (easel_host::Release* release : {easel_free, easel_delete_array})
        ledger().forget(release, reinterpret_cast<Handle>(memory));
    return memory;
}
void __wrap_free(void* memory) { __real_free(easel_unlisted(memory)); }
void __wrap__ZdaPv(void* memory) { __real__ZdaPv(easel_unlisted(memory)); }
void __wrap__ZdaPvm(void* memory, size_t /*size*/) { __real__ZdaPv(easel_unlisted(memory)); }
void __wrap__ZdlPv(void* memory) { __real__ZdlPv(easel_unlisted(memory)); }
void __wrap__ZdlPvm(void* memory, size_t /*size*/) { __real__ZdlPv(easel_unlisted(memory)); }
}
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses)
