#pragma once

#include "easel/mapping_group.h"

namespace easel {

/// CUDA's access to a SharedBuffer until the end of the scope. It is movable, and may outlive the buffer.
/// Kernels that use it belong on the stream that it was mapped on, which must outlive it.
template <class T>
class MappedBuffer {
public:
    explicit MappedBuffer(detail::Lease lease) : lease_(std::move(lease)) {}

    /// A device pointer, which may differ from one mapping to the next.
    [[nodiscard]] T* data() const { return static_cast<T*>(lease_.linear().data); }
    [[nodiscard]] std::size_t size() const { return lease_.linear().count; }
    operator DeviceSpan<T>() const { return {data(), size()}; }
    operator DeviceSpan<const T>() const { return {data(), size()}; }

private:
    friend detail::MappingAccess;
    detail::Lease lease_;
};

/// A GL buffer of T that CUDA and GL both read and write: bind it as a vertex, index or pixel buffer.
/// The rules for threads and contexts, and the members without comments, are SharedTexture's.
template <class T>
class SharedBuffer {
    static_assert(!std::is_const_v<T> && std::is_standard_layout_v<T> && std::is_trivially_destructible_v<T>,
                  "a buffer's elements are copied as bytes");

public:
    using Mapping = MappedBuffer<T>;

    /// It starts as zero bytes, and cannot be empty.
    explicit SharedBuffer(std::size_t size, Sharing sharing = Sharing::automatic)
        : core_(detail::Shared::make_buffer(size, sizeof(T), sharing)) {}

    /// Shares the program's own GL buffer, which must outlive the result and keep its storage.
    [[nodiscard]] static SharedBuffer borrow(unsigned name, Sharing sharing = Sharing::automatic) {
        return SharedBuffer(detail::Shared::borrow_buffer(name, sizeof(T), sharing));
    }

    [[nodiscard]] std::size_t size() const { return core_.count(); }
    [[nodiscard]] Mapping map(cudaStream_t stream) { return Mapping(core_.open(stream, Intent::write)); }
    [[nodiscard]] unsigned gl_name() const { return core_.gl_name(); }
    [[nodiscard]] Sharing sharing() const { return core_.sharing(); }
    [[nodiscard]] const std::string& fallback_reason() const { return core_.fallback_reason(); }

    void clear(cudaStream_t stream) { core_.open(stream, Intent::write).linear().clear(stream); }
    void upload(std::span<const T> values, cudaStream_t stream) {
        core_.open(stream, Intent::write).linear().upload(values.data(), values.size(), stream);
    }
    [[nodiscard]] std::vector<T> read_back(cudaStream_t stream) const {
        std::vector<T> values(size());
        core_.open(stream, Intent::read).linear().read_back(values.data(), stream);
        return values;
    }
    void copy_from(DeviceSpan<const T> source, cudaStream_t stream) {
        core_.open(stream, Intent::write).linear().copy_from(source.data, source.size, stream);
    }
    void copy_to(DeviceSpan<T> target, cudaStream_t stream) const {
        core_.open(stream, Intent::read).linear().copy_to(target.data, target.size, stream);
    }

private:
    using Intent = detail::Intent;
    friend detail::MappingAccess;

    explicit SharedBuffer(detail::Shared core) : core_(std::move(core)) {}
    [[nodiscard]] detail::Lease prepare() const { return core_.prepare(Intent::write); }

    detail::Shared core_;
};

}  // namespace easel
