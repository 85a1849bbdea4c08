#include "interop/resource.h"

#include <algorithm>
#include <array>

#include "core/fail.h"
#include "gl/context.h"

namespace easel::interop {
namespace {

/// A list that needs no allocation.
class Registrations {
public:
    void add(std::optional<Registration>& registration) {
        if (registration) items_[size_++] = &*registration;
    }
    [[nodiscard]] std::span<Registration* const> all() const { return {items_.data(), size_}; }

private:
    std::array<Registration*, detail::most_mapped_together> items_{};
    std::size_t size_ = 0;
};

}  // namespace

Resource::Resource(const char* kind) : kind_(kind), context_(gl::current_context()) {
    gl::load_functions();
    gl::forget_errors();
}

void Resource::destroy(Resource* resource) noexcept {
    if (!resource->is_at_home()) return;
    resource->finish_abandoned_mapping();
    resource->detach();
    resource->registration_.reset();
    // A borrowed object that went first fails to unregister, and no later launch check should report that.
    cudaGetLastError();
    delete resource;
}

void Resource::connect(Sharing sharing, std::string obstacle, std::size_t size_bytes,
                       const std::function<Registration()>& make_registration) {
    if (sharing != Sharing::copy) {
        if (obstacle.empty()) obstacle = why_cannot_share();
        try {
            if (obstacle.empty()) {
                registration_ = make_registration();
                return;
            }
        } catch (const CudaError& error) {
            obstacle = error.what();
        }
        if (sharing == Sharing::direct) {
            fail("a {} cannot be shared directly: {}. Sharing::automatic and Sharing::copy work everywhere", kind_,
                 obstacle);
        }
        fallback_reason_ = std::move(obstacle);
    }
    check_cuda(cudaMallocHost(staging_.out(), size_bytes), "cudaMallocHost");
}

bool Resource::is_at_home() const { return thread_ == std::this_thread::get_id() && context_ == gl::current_context(); }

void Resource::finish_abandoned_mapping() noexcept {
    if (!abandoned_.exchange(false)) return;
    stream_ = cudaStreamPerThread;
    unmap(std::array{this});
}

void Resource::require_free(std::string_view action) {
    if (thread_ != std::this_thread::get_id()) {
        fail("a shared {} cannot be {} on this thread; use it on the thread that made it", kind_, action);
    }
    if (!is_at_home()) {
        fail("a shared {} cannot be {}: the GL context that it was made in is not current", kind_, action);
    }
    finish_abandoned_mapping();
    if (mapped_) fail("a shared {} cannot be {} while it is mapped; end the mapping first", kind_, action);
    if (!unreported_error_.empty()) {
        fail("a shared {} did not get back to GL after its last mapping: {}", kind_,
             std::exchange(unreported_error_, {}));
    }
}

unsigned Resource::name_for_gl() {
    require_free("used by GL");
    return name();
}

void Resource::map(std::span<Resource* const> group, std::span<const detail::Intent> intents, cudaStream_t stream) {
    Registrations direct;
    for (Resource* resource : group) {
        resource->require_free("mapped");
        if (std::ranges::count(group, resource) > 1) {
            fail("a shared {} is named twice in one mapping; name it once", resource->kind_);
        }
        resource->require_unchanged();
        direct.add(resource->registration_);
    }
    for (Resource* resource : group) {
        if (!resource->registration_) resource->copy_to_cuda(resource->staging_.get(), stream);
    }
    Registration::map(direct.all(), stream);
    try {
        for (Resource* resource : group) {
            if (resource->registration_) resource->attach(*resource->registration_);
        }
    } catch (...) {
        Registration::unmap(direct.all(), stream);
        throw;
    }
    for (std::size_t i = 0; i < group.size(); ++i) {
        group[i]->mapped_ = true;
        group[i]->intent_ = intents[i];
        group[i]->stream_ = stream;
    }
}

void Resource::unmap(std::span<Resource* const> group) noexcept {
    if (group.empty()) return;
    cudaStream_t stream = group[0]->stream_;
    if (!group[0]->is_at_home()) {
        // The stream may be gone by the time that the owner finishes this.
        cudaStreamSynchronize(stream);
        for (Resource* resource : group) resource->abandoned_ = true;
        return;
    }
    Registrations direct;
    for (Resource* resource : group) {
        resource->mapped_ = false;
        direct.add(resource->registration_);
    }
    Registration::unmap(direct.all(), stream);
    for (Resource* resource : group) {
        if (resource->registration_) continue;
        try {
            // The next mapping may be on another stream, and must not overwrite what this one is reading.
            detail::wait_for(stream);
            if (resource->intent_ == detail::Intent::read) continue;
            resource->require_unchanged();
            resource->copy_to_gl(resource->staging_.get(), stream);
        } catch (const std::exception& error) {
            resource->unreported_error_ = error.what();
        }
    }
}

}  // namespace easel::interop
