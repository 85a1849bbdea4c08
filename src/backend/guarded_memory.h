#pragma once

#include <span>

namespace easel::backend {

/// Host memory inside a wide stretch of addresses that fault, so that a kernel's stray write cannot reach the program's
/// own data.
class GuardedMemory {
public:
    /// Has a guard band at each end, beyond `size_bytes`. Throws Error if there is no room.
    explicit GuardedMemory(std::size_t size_bytes);
    GuardedMemory(const GuardedMemory&) = delete;
    GuardedMemory& operator=(const GuardedMemory&) = delete;
    ~GuardedMemory();

    /// The first byte after the lower guard band.
    [[nodiscard]] char* data() const;
    /// Every address, the guard pages' too.
    [[nodiscard]] std::span<char> reserved() const { return reserved_; }

private:
    std::span<char> reserved_;
};

}  // namespace easel::backend
