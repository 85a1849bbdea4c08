#pragma once

#include <cstdint>
#include <cstdlib>

#include "core/strided.h"
#include "cu/context.h"
#include "easel/device_memory.h"

namespace easel::cu {

/// Three slots on the current device, between a writer and a reader that never wait for each other.
///
/// The kernels choose the slots as they run. A writer's host thread may be a thousand launches ahead of its GPU, so
/// with slots that the host chose, the reader would get one picture for each time that this queue ran through.
class TripleBuffer {
public:
    /// Queues its own start on `stream`.
    TripleBuffer(std::size_t slot_bytes, cudaStream_t stream);

    /// Queues a copy that packs `from` at `offset_bytes` of the writer's slot, a multiple of 16. It may write on up to
    /// the next one. Unless `number` is 0, the slot is then the newest, under that number.
    void write(const Strided& from, std::size_t offset_bytes, std::uint64_t number, cudaStream_t stream);
    /// The number of the newest whole slot; 0 before the first. Any thread may ask, and it makes no CUDA call.
    [[nodiscard]] std::uint64_t newest() const;
    /// Throws if a write will never finish, because a kernel has failed.
    void check_writes() const;
    /// Blocks until they have finished.
    void wait_for_writes() const;

    struct Slot {
        const std::byte* data = nullptr;
        std::uint64_t number = 0;
    };
    /// Gives the reader the newest slot, once what is queued on `stream` is done with the last one. Blocks.
    [[nodiscard]] Slot take(cudaStream_t stream);

    /// False after cudaDeviceReset. Nothing else may be called then, not even the destructor.
    [[nodiscard]] bool is_alive() const { return witness_.is_alive(); }

    struct State;
    struct Report;

private:
    std::size_t slot_bytes_;
    DeviceMemory memory_;  ///< The slots, then the State.
    ContextWitness witness_{memory_.data()};
    /// Our own memory, pinned, so that it can still be read when the context has gone.
    detail::Handle<void*, std::free> report_;
    detail::Handle<void*, cudaHostUnregister> pinned_;
    Report* report_on_device_ = nullptr;
    detail::Handle<cudaEvent_t, cudaEventDestroy> written_;
};

}  // namespace easel::cu
