#include "record/pipeline.h"

#include <algorithm>

#include "core/option_names.h"
#include "core/process.h"

namespace easel::record {
namespace {

constexpr std::size_t budget_bytes = std::size_t{1} << 30U;

}  // namespace

Pipeline::Pipeline(std::unique_ptr<Sink> sink, int threads) : sink_(std::move(sink)) {
    if (threads == 0) threads = usable_cores();
    if (sink_->is_ordered()) threads = 1;
    most_slots_ = threads + 2;
    const std::lock_guard lock(mutex_);
    try {
        for (; working_ < threads; ++working_) threads_.emplace_back(&Pipeline::work, this);
    } catch (const std::system_error&) {
        // Under a limit on threads, those that did start will do.
        if (threads_.empty()) throw;
    }
}

Pipeline::~Pipeline() { close(Ending::early); }

bool Pipeline::has_room() const {
    const std::lock_guard lock(mutex_);
    return !ending_ && has_free_slot();
}

bool Pipeline::wait_for_room(std::chrono::milliseconds patience) const {
    std::unique_lock lock(mutex_);
    return progressed_.wait_for(lock, patience, [&] { return ending_ || has_free_slot(); });
}

bool Pipeline::push(const Picture& picture, engine::Download::As as, FrameLabel label) {
    const std::size_t frame_bytes =
        as == engine::Download::As::shown ? 4 * picture.layout.extent.count() : picture.layout.size_bytes();
    std::unique_lock lock(mutex_);
    progressed_.wait(lock, [&] { return ending_ || has_free_slot(); });
    if (ending_) return false;
    capacity_ = std::clamp<std::size_t>(budget_bytes / std::max<std::size_t>(1, frame_bytes), 2, most_slots_);
    // The slot that was freed last is taken first, so that no more are ever filled than the sink's pace needs.
    if (free_.empty()) free_.push_back(&slots_.emplace_back());
    Slot* const slot = free_.back();
    free_.pop_back();
    lock.unlock();
    slot->label = std::move(label);
    slot->download.start(picture, as);
    lock.lock();
    if (ending_) return false;
    queue_.push_back(slot);
    lock.unlock();
    queued_.notify_one();
    return true;
}

void Pipeline::close(Ending ending) {
    const std::lock_guard lock(mutex_);
    if (!ending_) ending_ = ending;
    queued_.notify_all();
    progressed_.notify_all();
}

Pipeline::Status Pipeline::status() const {
    const std::lock_guard lock(mutex_);
    return status_;
}

Pipeline::Status Pipeline::drain() const {
    std::unique_lock lock(mutex_);
    progressed_.wait(lock, [&] { return status_.done || free_.size() == slots_.size(); });
    return status_;
}

Pipeline::Status Pipeline::wait(std::chrono::milliseconds patience) const {
    std::unique_lock lock(mutex_);
    progressed_.wait_for(lock, patience, [&] { return status_.done; });
    return status_;
}

template <class Action>
bool Pipeline::attempt(std::unique_lock<std::mutex>& lock, Action action) {
    lock.unlock();
    try {
        action();
        lock.lock();
        return true;
    } catch (const std::exception& error) {
        lock.lock();
        const bool no_memory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
        if (status_.error.empty())
            status_.error = no_memory ? "out of host memory; lower " + option_text(Option::threads) : error.what();
        ending_ = Ending::early;
        // A stream must have no gap, while files are worth a try each.
        if (sink_->is_ordered()) queue_.clear();
        queued_.notify_all();
        return false;
    }
}

void Pipeline::work() {
    survive_failed_writes();
    std::unique_lock lock(mutex_);
    while (true) {
        queued_.wait(lock, [&] { return ending_ || !queue_.empty(); });
        if (queue_.empty()) break;
        Slot* const slot = queue_.front();
        queue_.pop_front();
        const auto write = [&, &label = slot->label] {
            const ArrayView pixels = slot->download.wait();
            sink_->write(label.page ? ArrayView(label.page->compose(pixels)) : pixels, label);
        };
        if (attempt(lock, write)) ++status_.written;
        free_.push_back(slot);
        progressed_.notify_all();
    }
    if (--working_ > 0) return;
    std::string kept_in;
    attempt(lock, [&, ending = *ending_] { kept_in = sink_->finish(ending); });
    status_.kept_in = std::move(kept_in);
    status_.done = true;
    progressed_.notify_all();
}

}  // namespace easel::record
