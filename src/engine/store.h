#pragma once

#include "backend/device.h"
#include "engine/array.h"

namespace easel::engine {

/// The contents of the screen, a buffer or an input. A pointer needs packed rows and a texture does not have them, so
/// the contents may be held both ways; whichever is stale is brought up to date when it is next used.
class Store {
public:
    /// Starts as `initial`, or at zero without one. The device must outlive it.
    Store(backend::Device& device, const Layout& layout, std::shared_ptr<const HostArray> initial);

    /// For an input that is the program's own array. It takes no memory unless kernels cannot use the array in place.
    Store(backend::Device& device, const Layout& layout) : device_(device), layout_(layout) {}

    /// The contents are now those that `array` has when they are next used. Its extent must be the store's.
    void bind(const Array& array, bool is_written);

    [[nodiscard]] const Layout& layout() const { return layout_; }
    [[nodiscard]] const HostArray* initial() const { return initial_.get(); }
    /// The memory that it takes, with its previous contents and its textures.
    [[nodiscard]] std::size_t held_bytes() const;

    void restore_initial();
    void clear();
    /// Blocks. The layouts must be equal.
    void write(const HostArray& contents);
    /// Whether `write` has been called.
    [[nodiscard]] bool was_given_contents() const { return was_given_contents_; }
    /// Makes the current contents the previous ones. What is current is then stale, and must all be written.
    void swap();

    /// The bytes of an argument that gets the current or the previous contents.
    [[nodiscard]] std::uint64_t handle(plugin::MemberKind as, bool previous, Sampling sampling);
    /// Call after every handle of a launch has been taken, for those that it may write through.
    void note_write(plugin::MemberKind as, bool previous);

    /// Brings a copy in host memory up to date. It stays where it is for as long as the store does. Blocks.
    [[nodiscard]] std::byte* host_copy();
    /// Makes that copy the contents. Blocks.
    void take_host_copy() { memory().write(host_copy_); }

    /// The current contents.
    [[nodiscard]] backend::Memory& memory() { return up_to_date_memory(sides_[0]); }
    /// Blocks.
    [[nodiscard]] HostArray read_back();
    /// The previous contents; nothing if it has never been swapped. Both block.
    [[nodiscard]] std::optional<HostArray> read_previous();
    void write_previous(const HostArray& contents);
    /// Where a kernel has written outside the contents, such as "past the end"; empty if none has. Blocks.
    [[nodiscard]] std::string_view check_guards(std::vector<std::byte>& scratch);

private:
    struct Side {
        std::unique_ptr<backend::Memory> memory;
        std::unique_ptr<backend::Image> image;
        Sampling sampling;
        bool memory_stale = false;
        bool image_stale = true;
    };

    void allocate(Side& side);
    void paint_guards(backend::Memory& memory) const;
    backend::Memory& up_to_date_memory(Side& side);
    void update_image(Side& side);
    void copy_bound(Side& side);
    [[nodiscard]] bool is_bound_as_stored() const;

    backend::Device& device_;
    Layout layout_;
    std::shared_ptr<const HostArray> initial_;
    std::array<Side, 2> sides_;
    std::vector<std::byte> host_copy_;
    std::optional<Array> bound_;
    bool uses_bound_in_place_ = false;
    bool bound_is_uncopied_ = false;
    bool was_given_contents_ = false;
};

}  // namespace easel::engine
