#include "backend/cpu_fibers.h"

#include <boost/context/fiber.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>

#include <vector>

namespace easel::backend {
namespace {

namespace context = boost::context;

/// One worker's fibers. They outlive the blocks that they run, since a stack is costly to map.
class Fibers {
public:
    Fibers() = default;
    Fibers(const Fibers&) = delete;
    Fibers& operator=(const Fibers&) = delete;
    ~Fibers() {
        body_ = nullptr;
        for (Fiber& fiber : fibers_) fiber.suspended = std::move(fiber.suspended).resume();
    }

    void run(unsigned most, void (*body)(void*, unsigned), void* argument, const unsigned* wanted) {
        body_ = body;
        argument_ = argument;
        unsigned count = 0;
        for (; count < most && *wanted != 0; ++count) {
            if (count == fibers_.size()) add();
            fibers_[count].busy = true;
            fibers_[count].suspended = std::move(fibers_[count].suspended).resume();
        }
        for (bool any_busy = true; any_busy;) {
            any_busy = false;
            for (unsigned i = 0; i < count; ++i) {
                Fiber& fiber = fibers_[i];
                if (fiber.busy) fiber.suspended = std::move(fiber.suspended).resume();
                any_busy = any_busy || fiber.busy;
            }
        }
    }

    void yield() { scheduler_ = std::move(scheduler_).resume(); }

private:
    struct Fiber {
        context::fiber suspended;
        bool busy = false;
    };

    void add() {
        const auto index = static_cast<unsigned>(fibers_.size());
        const auto serve = [this, index](context::fiber&& scheduler) {
            scheduler_ = std::move(scheduler);
            while (body_ != nullptr) {
                body_(argument_, index);
                fibers_[index].busy = false;
                yield();
            }
            return std::move(scheduler_);
        };
        // Stacks of one size would all fall in the same cache sets.
        const std::size_t stack_bytes = fiber_stack_bytes + std::size_t{4096} * (index % 16);
        fibers_.push_back({context::fiber(std::allocator_arg, context::protected_fixedsize_stack(stack_bytes), serve)});
    }

    std::vector<Fiber> fibers_;
    context::fiber scheduler_;
    void (*body_)(void*, unsigned) = nullptr;
    void* argument_ = nullptr;
};

Fibers& this_worker() {
    thread_local Fibers fibers;
    return fibers;
}

}  // namespace

void run_fibers(unsigned count, void (*body)(void*, unsigned), void* context, const unsigned* wanted) {
    this_worker().run(count, body, context, wanted);
}

void yield() { this_worker().yield(); }

}  // namespace easel::backend
