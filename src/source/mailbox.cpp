#include "source/mailbox.h"

#include <algorithm>
#include <atomic>

#if EASEL_HAS_CUDA
#include "cu/triple_buffer.h"
#endif

namespace easel::source {

/// As cu::TripleBuffer.
class Mailbox::Slots {
public:
    Slots(std::size_t size_bytes, std::optional<int> device) : slot_bytes(size_bytes), cuda_device(device) {}
    Slots(const Slots&) = delete;
    Slots& operator=(const Slots&) = delete;
    virtual ~Slots() = default;

    virtual void write(const Strided& from, std::size_t offset_bytes, std::uint64_t number, CUstream_st* stream) = 0;
    [[nodiscard]] virtual std::uint64_t newest() const = 0;
    [[nodiscard]] virtual std::pair<const std::byte*, std::uint64_t> take(CUstream_st* stream) = 0;
    virtual void require_alive() const {}
    virtual void check_writes() const {}
    virtual void wait_for_writes() const {}

    const std::size_t slot_bytes;
    const std::optional<int> cuda_device;
};

namespace {

/// A viewer that nobody looks at takes nothing, and the list of shapes must not grow for ever meanwhile. No stream's
/// queue is this long.
constexpr std::size_t most_shapes = 65536;

std::size_t room_for(const Layout& layout) { return (layout.size_bytes() + 255) / 256 * 256; }

class HostSlots final : public Mailbox::Slots {
public:
    explicit HostSlots(std::size_t size_bytes) : Slots(size_bytes, std::nullopt) {
        for (Slot* slot : {&writing_, &spare_, &reading_})
            slot->bytes = std::make_unique_for_overwrite<Bytes>(size_bytes);
    }

    void write(const Strided& from, std::size_t offset_bytes, std::uint64_t number, CUstream_st* /*stream*/) override {
        from.gather(&writing_.bytes[offset_bytes]);
        if (number == 0) return;
        const std::lock_guard lock(mutex_);
        newest_ = writing_.number = number;
        std::swap(writing_, spare_);
    }

    [[nodiscard]] std::uint64_t newest() const override { return newest_; }

    [[nodiscard]] std::pair<const std::byte*, std::uint64_t> take(CUstream_st* /*stream*/) override {
        const std::lock_guard lock(mutex_);
        if (spare_.number > reading_.number) std::swap(reading_, spare_);
        return {reading_.bytes.get(), reading_.number};
    }

private:
    using Bytes = std::byte[];
    struct Slot {
        std::unique_ptr<Bytes> bytes;
        std::uint64_t number = 0;
    };

    std::mutex mutex_;
    Slot writing_;
    Slot spare_;
    Slot reading_;
    std::atomic<std::uint64_t> newest_ = 0;
};

#if EASEL_HAS_CUDA

class DeviceSlots final : public Mailbox::Slots {
public:
    DeviceSlots(std::size_t size_bytes, int device, cudaStream_t stream)
        : Slots(size_bytes, device), buffer_(std::make_unique<cu::TripleBuffer>(size_bytes, stream)) {}
    ~DeviceSlots() override {
        if (!buffer_->is_alive()) {
            std::ignore = buffer_.release();
            return;
        }
        const cu::RestoredDevice before;
        cudaSetDevice(*cuda_device);
        // Queued writes still report to the buffer's host memory.
        cudaDeviceSynchronize();
        buffer_.reset();
    }

    void write(const Strided& from, std::size_t offset_bytes, std::uint64_t number, CUstream_st* stream) override {
        buffer_->write(from, offset_bytes, number, stream);
    }

    [[nodiscard]] std::uint64_t newest() const override { return buffer_->newest(); }

    [[nodiscard]] std::pair<const std::byte*, std::uint64_t> take(CUstream_st* stream) override {
        const cu::TripleBuffer::Slot slot = buffer_->take(stream);
        return {slot.data, slot.number};
    }

    void require_alive() const override {
        if (!buffer_->is_alive()) fail_after_device_reset();
    }

    void check_writes() const override { buffer_->check_writes(); }
    void wait_for_writes() const override { buffer_->wait_for_writes(); }

private:
    std::unique_ptr<cu::TripleBuffer> buffer_;
};

#endif

std::shared_ptr<Mailbox::Slots> make_slots(std::size_t size_bytes, [[maybe_unused]] std::optional<int> cuda_device,
                                           [[maybe_unused]] CUstream_st* stream) {
#if EASEL_HAS_CUDA
    if (cuda_device) return std::make_shared<DeviceSlots>(size_bytes, *cuda_device, stream);
#endif
    return std::make_shared<HostSlots>(size_bytes);
}

}  // namespace

Mailbox::Mailbox() = default;
Mailbox::~Mailbox() = default;

void Mailbox::post(std::span<const engine::Array> arrays, CUstream_st* stream) {
    const std::lock_guard one_at_a_time(posting_);
    std::size_t size_bytes = 0;
    for (const engine::Array& array : arrays) size_bytes += room_for(array.layout);
    const std::shared_ptr<Slots> earlier = written_;
    if (earlier) earlier->require_alive();
    std::shared_ptr<Slots> slots = earlier;
    if (!slots || slots->cuda_device != arrays[0].cuda_device || slots->slot_bytes < size_bytes) {
        // What has grown once is likely to again.
        slots = make_slots(size_bytes + (slots ? size_bytes / 4 : 0), arrays[0].cuda_device, stream);
    }

    std::unique_lock lock(mutex_);
    const std::uint64_t number = posted_number_ + 1;
    if (shapes_.empty() || !std::ranges::equal(arrays, shapes_.back().layouts, {}, &engine::Array::layout)) {
        shapes_.push_back({number, std::vector<Layout>(arrays.size())});
        std::ranges::transform(arrays, shapes_.back().layouts.begin(), &engine::Array::layout);
        if (shapes_.size() > most_shapes) shapes_.pop_front();
    }
    lock.unlock();

    std::size_t offset_bytes = 0;
    for (const engine::Array& array : arrays) {
        slots->write(array.bytes, offset_bytes, &array == &arrays.back() ? number : 0, stream);
        offset_bytes += room_for(array.layout);
    }
    lock.lock();
    written_ = slots;
    posted_number_ = number;
}

void Mailbox::wait_for_post() {
    const std::lock_guard one_at_a_time(posting_);
    if (!written_) return;
    written_->require_alive();
    const engine::DeviceScope scope(written_->cuda_device);
    written_->wait_for_writes();
}

bool Mailbox::has_news() const {
    const std::lock_guard lock(mutex_);
    return written_ && written_->newest() > taken_number_;
}

bool Mailbox::is_behind() const {
    const std::lock_guard lock(mutex_);
    return posted_number_ > taken_number_;
}

bool Mailbox::take(SideStreams& streams) {
    std::unique_lock lock(mutex_);
    const std::shared_ptr<Slots> slots = written_;
    lock.unlock();
    if (!slots) return false;
    slots->require_alive();
    CUstream_st* const stream = streams.stream(slots->cuda_device);
    if (slots->newest() <= taken_number_) {
        slots->check_writes();
        return false;
    }
    auto [data, number] = slots->take(stream);
    read_ = slots;

    lock.lock();
    taken_number_ = number;
    while (shapes_.size() > 1 && shapes_[1].first <= number) shapes_.pop_front();
    taken_.clear();
    for (const Layout& layout : shapes_.front().layouts) {
        taken_.push_back({.data = data,
                          .layout = layout,
                          .stream = stream,
                          .device = slots->cuda_device.value_or(0),
                          .device_is_busy = stream != nullptr});
        data += room_for(layout);
    }
    return true;
}

}  // namespace easel::source
