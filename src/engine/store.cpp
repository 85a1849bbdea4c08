#include "engine/store.h"

#include <algorithm>

#include "engine/input.h"

namespace easel::engine {
namespace {

using backend::guard_bytes;
using plugin::MemberKind;

constexpr std::byte guard_pattern{0xA5};

/// Images have 1, 2 or 4 channels.
Layout image_layout(Layout layout) {
    if (layout.format.channels == 3) layout.format.channels = 4;
    return layout;
}

}  // namespace

Store::Store(backend::Device& device, const Layout& layout, std::shared_ptr<const HostArray> initial)
    : device_(device), layout_(layout), initial_(std::move(initial)) {
    allocate(sides_[0]);
    restore_initial();
}

std::size_t Store::held_bytes() const {
    std::size_t bytes = host_copy_.size();
    for (const Side& side : sides_)
        bytes += (side.memory ? layout_.size_bytes() : 0) + (side.image ? image_layout(layout_).size_bytes() : 0);
    return bytes;
}

void Store::allocate(Side& side) {
    side.memory = device_.allocate(layout_.size_bytes());
    paint_guards(*side.memory);
}

void Store::paint_guards(backend::Memory& memory) const {
    memory.fill(-guard_bytes, guard_bytes, guard_pattern);
    memory.fill(static_cast<std::ptrdiff_t>(layout_.size_bytes()), guard_bytes, guard_pattern);
}

bool Store::is_bound_as_stored() const { return bound_->bytes.is_packed() && bound_->layout.format == layout_.format; }

void Store::bind(const Array& array, bool is_written) {
    bound_ = array;
    // Kernels may load a whole element, or 16 bytes, at once.
    const bool is_aligned = reinterpret_cast<std::uintptr_t>(array.bytes.data) % 16 == 0;
    uses_bound_in_place_ = !is_written && is_aligned && is_bound_as_stored() &&
                           array.cuda_device == device_.cuda_ordinal() && device_.kind() != backend::Kind::opencl;
    bound_is_uncopied_ = true;
    note_write(MemberKind::pointer, false);
}

void Store::copy_bound(Side& side) {
    if (is_bound_as_stored() && (!bound_->cuda_device || device_.cuda_ordinal())) {
        side.memory->write(bound_->bytes.reach());
        return;
    }
    HostArray contents = engine::read_back(*bound_, nullptr);
    convert_input(contents, layout_.format);
    side.memory->write(contents.bytes());
}

void Store::restore_initial() {
    if (!sides_[0].memory) return;
    clear();
    if (initial_) sides_[0].memory->write(initial_->bytes());
    if (!sides_[1].memory) return;
    sides_[1].memory->fill(0, layout_.size_bytes(), std::byte{0});
    note_write(MemberKind::pointer, true);
}

void Store::clear() {
    if (bound_) return;
    sides_[0].memory->fill(0, layout_.size_bytes(), std::byte{0});
    note_write(MemberKind::pointer, false);
}

void Store::write(const HostArray& contents) {
    sides_[0].memory->write(contents.bytes());
    was_given_contents_ = true;
    note_write(MemberKind::pointer, false);
}

void Store::swap() {
    if (bound_is_uncopied_) up_to_date_memory(sides_[0]);
    if (!sides_[1].memory) {
        allocate(sides_[1]);
        sides_[1].memory->fill(0, layout_.size_bytes(), std::byte{0});
    }
    std::swap(sides_[0], sides_[1]);
    // Nothing is worth copying into what is about to be overwritten.
    sides_[0].memory_stale = false;
    sides_[0].image_stale = !sides_[0].image;
}

std::uint64_t Store::handle(MemberKind as, bool previous, Sampling sampling) {
    Side& side = sides_[previous ? 1 : 0];
    if (as == MemberKind::pointer && uses_bound_in_place_) return reinterpret_cast<std::uintptr_t>(bound_->bytes.data);
    if (as == MemberKind::pointer) return reinterpret_cast<std::uintptr_t>(up_to_date_memory(side).handle());
    if (!side.image || side.sampling != sampling) {
        up_to_date_memory(side);
        side.image = device_.make_image(image_layout(layout_), sampling);
        side.sampling = sampling;
        side.image_stale = true;
    }
    if (side.image_stale) update_image(side);
    return side.image->handle(as);
}

void Store::update_image(Side& side) {
    up_to_date_memory(side);
    if (image_layout(layout_) == layout_) {
        side.image->copy_from(*side.memory);
    } else {
        // Three channels gain an alpha by way of the host, which suits inputs and is slow for anything else.
        HostArray packed(layout_);
        side.memory->read(0, packed.bytes());
        const HostArray padded = packed.converted(image_layout(layout_).format);
        const std::unique_ptr<backend::Memory> staging = device_.allocate(padded.bytes().size());
        staging->write(padded.bytes());
        side.image->copy_from(*staging);
        device_.wait();
    }
    side.image_stale = false;
}

void Store::note_write(MemberKind as, bool previous) {
    Side& side = sides_[previous ? 1 : 0];
    side.image_stale = as == MemberKind::pointer;
    side.memory_stale = as != MemberKind::pointer;
}

backend::Memory& Store::up_to_date_memory(Side& side) {
    // An input that the program has yet to bind is zero.
    if (!side.memory) {
        allocate(side);
        side.memory->fill(0, layout_.size_bytes(), std::byte{0});
    }
    if (std::exchange(bound_is_uncopied_, false)) copy_bound(side);
    if (std::exchange(side.memory_stale, false)) side.image->copy_to(*side.memory);
    return *side.memory;
}

std::byte* Store::host_copy() {
    host_copy_.resize(layout_.size_bytes());
    memory().read(0, host_copy_);
    return host_copy_.data();
}

HostArray Store::read_back() {
    HostArray array(layout_);
    memory().read(0, array.bytes());
    return array;
}

std::optional<HostArray> Store::read_previous() {
    if (!sides_[1].memory) return std::nullopt;
    HostArray array(layout_);
    up_to_date_memory(sides_[1]).read(0, array.bytes());
    return array;
}

void Store::write_previous(const HostArray& contents) {
    if (!sides_[1].memory) allocate(sides_[1]);
    sides_[1].memory->write(contents.bytes());
    note_write(MemberKind::pointer, true);
}

std::string_view Store::check_guards(std::vector<std::byte>& scratch) {
    scratch.resize(guard_bytes);
    for (const Side& side : sides_) {
        for (const std::ptrdiff_t offset : {static_cast<std::ptrdiff_t>(layout_.size_bytes()), -guard_bytes}) {
            if (!side.memory) continue;
            side.memory->read(offset, scratch);
            if (scratch[0] == guard_pattern && std::equal(scratch.begin() + 1, scratch.end(), scratch.begin()))
                continue;
            paint_guards(*side.memory);
            return offset < 0 ? "before the start" : "past the end";
        }
    }
    return "";
}

}  // namespace easel::engine
