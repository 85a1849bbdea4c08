#pragma once

#include "easel/stream.h"

namespace easel::cu {

/// A timed point in a stream.
class Event {
public:
    Event();

    void record(cudaStream_t stream);
    /// Both events must have fired.
    [[nodiscard]] double elapsed_ms_since(const Event& start) const;

private:
    detail::Handle<cudaEvent_t, cudaEventDestroy> event_;
};

}  // namespace easel::cu
