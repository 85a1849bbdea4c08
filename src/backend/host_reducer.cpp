#include "backend/device.h"

namespace easel::backend {
namespace {

class HostReducer final : public Reducer {
public:
    explicit HostReducer(bool reads_in_place) : reads_in_place_(reads_in_place) {}

    void queue(std::span<const Task> tasks) override {
        for (const Task& task : tasks) results_.push_back(reduce_on_host(first_element(task), task.what));
    }

    void collect(std::vector<ChannelTotals>& results) override {
        results.insert(results.end(), results_.begin(), results_.end());
        results_.clear();
    }

private:
    const std::byte* first_element(const Task& task) {
        const std::size_t element_bytes = task.what.format.element_bytes();
        const auto offset = static_cast<std::ptrdiff_t>(task.what.first * element_bytes);
        if (reads_in_place_) return static_cast<const std::byte*>(task.memory->handle()) + offset;
        copy_.resize(task.what.count * element_bytes);
        task.memory->read(offset, copy_);
        return copy_.data();
    }

    bool reads_in_place_;
    std::vector<std::byte> copy_;
    std::vector<ChannelTotals> results_;
};

}  // namespace

std::unique_ptr<Reducer> Device::make_reducer() { return std::make_unique<HostReducer>(kind() == Kind::cpu); }

}  // namespace easel::backend
