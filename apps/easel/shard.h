#pragma once

#include <optional>
#include <string>

#include "flags.h"

namespace easel::app {

/// One process's share of a sequence: every `count`th frame, from number `index`.
struct Shard {
    std::int64_t index = 0;
    std::int64_t count = 1;
    std::string scheduler;  ///< That gave the numbers, for `auto`.
    int local_rank = 0;     ///< Among the job's processes on this machine.
    std::string warning;

    [[nodiscard]] bool has(std::int64_t frame) const { return frame % count == index; }
};

/// Reads `I/N`; or for `auto`, the variables of Open MPI, MPICH, Intel MPI or Slurm. Throws UsageError.
[[nodiscard]] Shard parse_shard(const std::string& text);

/// Whether mpirun or srun started this process as any but its first rank.
[[nodiscard]] bool is_one_of_several_ranks();

/// Deals this machine's visible CUDA devices out by local rank; 0 if the plugin will not run on CUDA.
[[nodiscard]] int device_for(const Shard& shard, const Flags& options);

}  // namespace easel::app
