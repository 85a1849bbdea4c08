#pragma once

// The untyped objects under shared textures and buffers. Not part of the stable interface.

#include <memory>
#include <span>
#include <string>

#include "easel/detail/texture_core.h"
#include "easel/sharing.h"

namespace easel::interop {
class Resource;
}

namespace easel::detail {

inline constexpr std::size_t most_mapped_together = 16;

/// CUDA's hold on a resource, which it keeps alive.
class Lease {
public:
    /// Holds nothing until `begin`.
    Lease(std::shared_ptr<interop::Resource> resource, Intent intent);
    Lease(Lease&& other) noexcept;
    Lease& operator=(Lease&& other) noexcept;
    ~Lease();

    /// Starts all of them or none.
    static void begin(std::span<Lease* const> leases, cudaStream_t stream);
    /// Ends leases that began together.
    static void end(std::span<Lease* const> leases) noexcept;

    [[nodiscard]] const Texels& texels() const;
    [[nodiscard]] Linear linear() const;

private:
    [[nodiscard]] const interop::Resource& held() const;

    std::shared_ptr<interop::Resource> resource_;
    Intent intent_;
    bool begun_ = false;
};

/// The owner's handle on a GL texture or buffer that CUDA can map.
class Shared {
public:
    [[nodiscard]] static Shared make_texture(const Layout& layout, Sampling sampling, Sharing sharing);
    /// The extent in `wanted` is ignored.
    [[nodiscard]] static Shared borrow_texture(unsigned name, const Layout& wanted, Sampling sampling, Sharing sharing);
    [[nodiscard]] static Shared make_buffer(std::size_t count, std::size_t element_bytes, Sharing sharing);
    [[nodiscard]] static Shared borrow_buffer(unsigned name, std::size_t element_bytes, Sharing sharing);

    Shared(Shared&& other) noexcept;
    Shared& operator=(Shared&& other) noexcept;
    ~Shared();

    /// Of a texture, and of a buffer.
    [[nodiscard]] const Layout& layout() const;
    [[nodiscard]] std::size_t count() const;

    [[nodiscard]] unsigned gl_name() const;
    [[nodiscard]] Sharing sharing() const;
    [[nodiscard]] const std::string& fallback_reason() const;

    [[nodiscard]] Lease prepare(Intent intent) const;
    [[nodiscard]] Lease open(cudaStream_t stream, Intent intent) const;

private:
    explicit Shared(std::shared_ptr<interop::Resource> resource);
    [[nodiscard]] interop::Resource& resource() const;

    std::shared_ptr<interop::Resource> resource_;
};

/// How MappingGroup reaches into its members and their owners.
struct MappingAccess {
    template <class Owner>
    static typename Owner::Mapping prepare(Owner& owner) {
        return typename Owner::Mapping(owner.prepare());
    }
    template <class Mapping>
    static Lease* lease_of(Mapping& mapping) {
        return &mapping.lease_;
    }
};

}  // namespace easel::detail
