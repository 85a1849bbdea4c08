#pragma once

#include <vector>

#include "core/reduction.h"
#include "easel/device_memory.h"
#include "easel/stream.h"

namespace easel::cu {

/// Takes totals of device memory. The results are written straight to host memory, so nothing has to be copied or
/// waited for. The same values give the same bits each time. It is used with one stream.
class Reducer {
public:
    /// So many go in one launch.
    static constexpr int most_tasks = 32;

    struct Task {
        const void* data = nullptr;
        Reduction what;
        unsigned end_block = 0;  ///< Its blocks follow those of the task before.
    };
    struct Tasks {
        std::array<Task, most_tasks> all{};
        int count = 0;
    };

    Reducer();

    /// Holds the task for the next launch. If thousands of results are uncollected, it waits for the stream first.
    void add(const void* data, const Reduction& what, cudaStream_t stream);
    void launch(cudaStream_t stream);
    /// Appends the results since the last call. The stream must have been waited for.
    void collect(std::vector<ChannelTotals>& results);

private:
    void set_aside();

    unsigned most_blocks_;  ///< Of one task.
    Tasks held_;
    DeviceMemory parts_;
    DeviceMemory finished_;
    detail::Handle<void*, cudaFreeHost> results_;
    bool has_launched_ = false;
    std::size_t launched_ = 0;  ///< How many of the results are taken.
    std::vector<ChannelTotals> earlier_;
};

}  // namespace easel::cu
