// What a library has to ask the driver, because the runtime would make a context in order to answer.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

struct CUctx_st;

namespace easel::cu {

/// What CUDA knows of an address.
struct Allocation {
    enum class Kind : std::uint8_t { unknown, pinned, device };
    Kind kind = Kind::unknown;  ///< Managed memory counts as the device's.
    int device = 0;
    std::span<const std::byte> bytes;
    /// No other allocation of this process has it, even after cudaDeviceReset.
    std::uint64_t id = 0;
};

/// Without a driver, or before CUDA has started, every address is unknown.
[[nodiscard]] Allocation allocation_at(const void* address);

/// Tells whether the context that holds some device memory is still there. After cudaDeviceReset its handles may be
/// someone else's, so whatever has them must be abandoned rather than destroyed.
class ContextWitness {
public:
    explicit ContextWitness(const void* device_memory) : address_(device_memory), id_(allocation_at(address_).id) {}

    [[nodiscard]] bool is_alive() const { return allocation_at(address_).id == id_; }

private:
    const void* address_;
    std::uint64_t id_;
};

/// Gives the thread back the device and the context that it had at the start of the scope.
class RestoredDevice {
public:
    RestoredDevice();
    RestoredDevice(const RestoredDevice&) = delete;
    RestoredDevice& operator=(const RestoredDevice&) = delete;
    ~RestoredDevice();

private:
    CUctx_st* context_ = nullptr;
    int device_ = 0;
};

/// For a thread of the library's own: makes `device` current, and lets its calls go on while the program captures a
/// graph, which they would otherwise spoil.
void attach_own_thread(int device);

}  // namespace easel::cu
