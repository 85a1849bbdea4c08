#include "shard.h"

#include <algorithm>
#include <cstdlib>

#include "core/text.h"
#include "engine/gallery.h"
#include "io/input.h"

#if EASEL_HAS_CUDA
#include "cu/device.h"
#endif

namespace easel::app {
namespace {

constexpr std::uint64_t most_shards = 1'000'000'000;

std::optional<std::int64_t> variable(const char* name) {
    const char* text = std::getenv(name);
    if (text == nullptr) return std::nullopt;
    const std::optional<std::uint64_t> number = io::parse_count(text);
    if (!number || *number > most_shards)
        fail<UsageError>("--shard auto: {} is {}, and must be a whole number", name, io::excerpt(text));
    return *number;
}

std::optional<Shard> from_variables(const char* scheduler, const char* rank, const char* size, const char* local_rank) {
    if (std::getenv(rank) == nullptr || std::getenv(size) == nullptr) return std::nullopt;
    Shard shard{*variable(rank), *variable(size), scheduler, static_cast<int>(variable(local_rank).value_or(0))};
    if (shard.index >= shard.count)
        fail<UsageError>("--shard auto: {} is {}, which is not below {}, {}", rank, shard.index, size, shard.count);
    return shard;
}

Shard from_scheduler() {
    // Under mpirun in a Slurm job, Slurm's variables describe mpirun's own daemons.
    if (auto shard =
            from_variables("Open MPI", "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_RANK"))
        return *shard;
    // srun sets these too, when it speaks PMI, but then the local rank is only in its own.
    const char* local_rank = std::getenv("MPI_LOCALRANKID") != nullptr ? "MPI_LOCALRANKID" : "SLURM_LOCALID";
    if (auto shard = from_variables("MPI", "PMI_RANK", "PMI_SIZE", local_rank)) return *shard;
    if (auto shard = from_variables("Slurm", "SLURM_PROCID", "SLURM_STEP_NUM_TASKS", "SLURM_LOCALID")) return *shard;
    std::optional<Shard> shard = from_variables("Slurm", "SLURM_PROCID", "SLURM_NTASKS", "SLURM_LOCALID");
    if (!shard) {
        fail<UsageError>(
            "--shard auto: none of OMPI_COMM_WORLD_RANK, PMI_RANK and SLURM_PROCID is set, with its count; start it "
            "with mpirun, mpiexec or srun, or give I/N");
    }
    if (shard->count > 1 && std::getenv("SLURM_STEP_ID") == nullptr)
        shard->warning = "this is not a Slurm step, so the other shards may never run; start it with srun";
    return *shard;
}

}  // namespace

Shard parse_shard(const std::string& text) {
    if (text == "auto") return from_scheduler();
    const std::vector<std::string_view> parts = split(text, '/');
    const auto part = [&](std::size_t at) { return parts.size() == 2 ? io::parse_count(parts[at]) : std::nullopt; };
    if (!part(0) || !part(1) || *part(0) >= *part(1) || *part(1) > most_shards)
        fail<UsageError>("--shard: \"{}\" must be auto, or I/N with I from 0 to N - 1, as in 0/4", text);
    return {static_cast<std::int64_t>(*part(0)), static_cast<std::int64_t>(*part(1))};
}

bool is_one_of_several_ranks() {
    return std::ranges::any_of(std::array{"OMPI_COMM_WORLD_RANK", "PMI_RANK", "SLURM_PROCID"}, [](const char* name) {
        const char* rank = std::getenv(name);
        return rank != nullptr && io::parse_count(rank).value_or(0) > 0;
    });
}

int device_for([[maybe_unused]] const Shard& shard, const Flags& options) {
    if (options.backend != backend::Kind::automatic && options.backend != backend::Kind::cuda) return 0;
    if (language_guess(engine::find_plugin(options.plugin)) != plugin::Language::cuda) return 0;
#if EASEL_HAS_CUDA
    if (int count = 0; cu::why_unavailable().empty() && cudaGetDeviceCount(&count) == cudaSuccess && count > 0)
        return shard.local_rank % count;
#endif
    return 0;
}

}  // namespace easel::app
