#include <array>

#include "core/fail.h"
#include "interop/buffer_resource.h"
#include "interop/texture_resource.h"

namespace easel::detail {

using interop::BufferResource;
using interop::Resource;
using interop::TextureResource;

Lease::Lease(std::shared_ptr<Resource> resource, Intent intent) : resource_(std::move(resource)), intent_(intent) {}

Lease::Lease(Lease&& other) noexcept
    : resource_(std::move(other.resource_)), intent_(other.intent_), begun_(std::exchange(other.begun_, false)) {}

Lease& Lease::operator=(Lease&& other) noexcept {
    if (this != &other) {
        end(std::array{this});
        resource_ = std::move(other.resource_);
        intent_ = other.intent_;
        begun_ = std::exchange(other.begun_, false);
    }
    return *this;
}

Lease::~Lease() { end(std::array{this}); }

void Lease::begin(std::span<Lease* const> leases, cudaStream_t stream) {
    std::array<Resource*, most_mapped_together> group{};
    std::array<Intent, most_mapped_together> intents{};
    for (std::size_t i = 0; i < leases.size(); ++i) {
        group.at(i) = leases[i]->resource_.get();
        intents[i] = leases[i]->intent_;
    }
    Resource::map({group.data(), leases.size()}, intents, stream);
    for (Lease* lease : leases) lease->begun_ = true;
}

void Lease::end(std::span<Lease* const> leases) noexcept {
    std::array<Resource*, most_mapped_together> group{};
    std::size_t count = 0;
    for (Lease* lease : leases) {
        if (std::exchange(lease->begun_, false)) group[count++] = lease->resource_.get();
    }
    Resource::unmap({group.data(), count});
}

const Resource& Lease::held() const {
    if (!begun_) fail("a mapping was used after it was moved from");
    return *resource_;
}

const Texels& Lease::texels() const { return static_cast<const TextureResource&>(held()).texels(); }

Linear Lease::linear() const { return static_cast<const BufferResource&>(held()).linear(); }

Shared::Shared(std::shared_ptr<Resource> resource) : resource_(std::move(resource)) {}
Shared::Shared(Shared&& other) noexcept = default;
Shared& Shared::operator=(Shared&& other) noexcept = default;
Shared::~Shared() = default;

Shared Shared::make_texture(const Layout& layout, Sampling sampling, Sharing sharing) {
    return Shared({new TextureResource(std::nullopt, layout, sampling, sharing), Resource::destroy});
}

Shared Shared::borrow_texture(unsigned name, const Layout& wanted, Sampling sampling, Sharing sharing) {
    return Shared({new TextureResource(name, wanted, sampling, sharing), Resource::destroy});
}

Shared Shared::make_buffer(std::size_t count, std::size_t element_bytes, Sharing sharing) {
    return Shared({new BufferResource(std::nullopt, count, element_bytes, sharing), Resource::destroy});
}

Shared Shared::borrow_buffer(unsigned name, std::size_t element_bytes, Sharing sharing) {
    return Shared({new BufferResource(name, 0, element_bytes, sharing), Resource::destroy});
}

Resource& Shared::resource() const {
    if (!resource_) fail("a shared texture or buffer was used after it was moved from");
    return *resource_;
}

const Layout& Shared::layout() const { return static_cast<const TextureResource&>(resource()).layout(); }
std::size_t Shared::count() const { return static_cast<const BufferResource&>(resource()).linear().count; }
unsigned Shared::gl_name() const { return resource().name_for_gl(); }
Sharing Shared::sharing() const { return resource().sharing(); }
const std::string& Shared::fallback_reason() const { return resource().fallback_reason(); }

Lease Shared::prepare(Intent intent) const { return {{resource_, &resource()}, intent}; }

Lease Shared::open(cudaStream_t stream, Intent intent) const {
    Lease lease = prepare(intent);
    Lease::begin(std::array{&lease}, stream);
    return lease;
}

}  // namespace easel::detail
