#pragma once

#include <atomic>
#include <functional>
#include <optional>

#include "easel/detail/shared_core.h"
#include "interop/registration.h"

namespace easel::interop {

/// A GL texture or buffer that passes between GL and CUDA, in place or by copying, and the rules for passing it.
class Resource {
public:
    Resource(const Resource&) = delete;
    Resource& operator=(const Resource&) = delete;
    virtual ~Resource() = default;

    /// Destroys `resource`. Away from its GL context it leaves it be, since its names would mean other objects.
    static void destroy(Resource* resource) noexcept;

    /// Gives CUDA all of them or none. There are at most detail::most_mapped_together.
    static void map(std::span<Resource* const> group, std::span<const detail::Intent> intents, cudaStream_t stream);
    /// Gives GL resources that were mapped together. What cannot be done or reported here is left to their next use.
    static void unmap(std::span<Resource* const> group) noexcept;

    /// Throws Error unless GL may use it now, on this thread.
    [[nodiscard]] unsigned name_for_gl();
    [[nodiscard]] Sharing sharing() const { return registration_ ? Sharing::direct : Sharing::copy; }
    [[nodiscard]] const std::string& fallback_reason() const { return fallback_reason_; }

protected:
    /// Loads GL for the current context, which becomes its own. `kind` is for messages, and must be a literal.
    explicit Resource(const char* kind);

    /// Registers it, unless `sharing` or `obstacle` rule that out; then it will be copied, `size_bytes` at a time.
    void connect(Sharing sharing, std::string obstacle, std::size_t size_bytes,
                 const std::function<Registration()>& make_registration);

private:
    [[nodiscard]] virtual unsigned name() const = 0;
    /// Throws Error if a borrowed object is no longer what it was.
    virtual void require_unchanged() const = 0;
    /// Points CUDA's side at the mapped registration.
    virtual void attach(const Registration& registration) = 0;
    /// Drops whatever refers to the registration.
    virtual void detach() noexcept = 0;
    /// The copy path. Both block.
    virtual void copy_to_cuda(void* staging, cudaStream_t stream) = 0;
    virtual void copy_to_gl(void* staging, cudaStream_t stream) = 0;

    [[nodiscard]] bool is_at_home() const;
    void require_free(std::string_view action);
    void finish_abandoned_mapping() noexcept;

    const char* kind_;
    std::thread::id thread_ = std::this_thread::get_id();
    const void* context_ = nullptr;
    std::optional<Registration> registration_;
    std::string fallback_reason_;
    detail::Handle<void*, cudaFreeHost> staging_;

    bool mapped_ = false;
    detail::Intent intent_ = detail::Intent::read;
    cudaStream_t stream_ = nullptr;
    /// The mapping ended on another thread or context, where GL could not be given the resource.
    std::atomic<bool> abandoned_ = false;
    std::string unreported_error_;
};

}  // namespace easel::interop
