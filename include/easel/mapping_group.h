#pragma once

#include <array>
#include <tuple>

#include "easel/detail/shared_core.h"

namespace easel {

/// Mappings that start and end together; see `map`. It is movable.
template <class... Mappings>
class MappingGroup {
    static_assert(sizeof...(Mappings) >= 1 && sizeof...(Mappings) <= detail::most_mapped_together,
                  "1 to 16 textures and buffers can be mapped in one call");

public:
    template <class... Owners>
    explicit MappingGroup(cudaStream_t stream, Owners&... owners)
        : mappings_(detail::MappingAccess::prepare(owners)...) {
        detail::Lease::begin(leases(), stream);
    }
    MappingGroup(MappingGroup&&) noexcept = default;
    MappingGroup& operator=(MappingGroup&&) noexcept = default;
    ~MappingGroup() { detail::Lease::end(leases()); }

    template <std::size_t Index>
    [[nodiscard]] const auto& get() const {
        return std::get<Index>(mappings_);
    }

private:
    std::array<detail::Lease*, sizeof...(Mappings)> leases() {
        return std::apply([](auto&... each) { return std::array{detail::MappingAccess::lease_of(each)...}; },
                          mappings_);
    }

    std::tuple<Mappings...> mappings_;
};

/// Maps shared textures and buffers in one call, so that the GPU changes between GL and CUDA once for all of them:
/// `const auto [in, out] = easel::map(stream, scene, canvas);`. If it throws, it has mapped none.
template <class... Owners>
[[nodiscard]] MappingGroup<typename Owners::Mapping...> map(cudaStream_t stream, Owners&... owners) {
    return MappingGroup<typename Owners::Mapping...>(stream, owners...);
}

}  // namespace easel

template <class... Mappings>
struct std::tuple_size<easel::MappingGroup<Mappings...>> : std::integral_constant<std::size_t, sizeof...(Mappings)> {};

template <std::size_t Index, class... Mappings>
struct std::tuple_element<Index, easel::MappingGroup<Mappings...>> {
    using type = const std::tuple_element_t<Index, std::tuple<Mappings...>>;
};
