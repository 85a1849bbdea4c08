#include "cu/reducer.h"

#include <algorithm>

#include "cu/device.h"

namespace easel::cu {
namespace {

constexpr unsigned block_threads = 256;
constexpr unsigned block_warps = block_threads / 32;
constexpr std::size_t most_results = 16384;

/// The same as add_element gives, with less work in double: floats hold their own extremes exactly, and no branch
/// depends on the channel.
template <int Channels>
struct FloatTotals {
    std::array<double, Channels> sums{};
    std::array<double, Channels> squares{};
    std::array<float, Channels> least;
    std::array<float, Channels> greatest;
    Totals norm;

    __device__ FloatTotals() {
        for (int c = 0; c < Channels; ++c) {
            least[c] = INFINITY;
            greatest[c] = -INFINITY;
        }
    }

    __device__ void add(const float* element, unsigned wanted) {
        double length = 0;
#pragma unroll
        for (int c = 0; c < Channels; ++c) {
            const double value = element[c];
            sums[c] += value;
            squares[c] += value * value;
            length += value * value;
            least[c] = fminf(least[c], element[c]);
            greatest[c] = fmaxf(greatest[c], element[c]);
        }
        if ((wanted >> norm_channel & 1U) != 0) add_norm(norm, length, wanted);
    }
};

/// Loads whole elements, several at a time: a thread has to keep many bytes under way to use the memory's speed.
template <class Element, int Channels>
__device__ void add_floats(ChannelTotals& totals, const Reducer::Task& task, std::size_t first, std::size_t stride) {
    constexpr int at_once = 16 / Channels;
    const Element* const elements = static_cast<const Element*>(task.data) + task.what.first;
    FloatTotals<Channels> own;
    for (std::size_t i = first; i < task.what.count; i += at_once * stride) {
        std::array<Element, at_once> loaded;
#pragma unroll
        for (int k = 0; k < at_once; ++k) {
            if (i + k * stride < task.what.count) loaded[k] = elements[i + k * stride];
        }
#pragma unroll
        for (int k = 0; k < at_once; ++k) {
            if (i + k * stride < task.what.count)
                own.add(reinterpret_cast<const float*>(&loaded[k]), task.what.channels);
        }
    }
#pragma unroll
    for (int c = 0; c < Channels; ++c) totals[c] = {own.sums[c], own.squares[c], own.least[c], own.greatest[c]};
    totals[norm_channel] = own.norm;
}

__device__ void add_share(ChannelTotals& totals, const Reducer::Task& task, std::size_t first, std::size_t stride) {
    const Format stored{task.what.format.scalar, task.what.format.channels};
    if (stored.scalar == Scalar::f32 && stored.channels == 1) return add_floats<float, 1>(totals, task, first, stride);
    if (stored.scalar == Scalar::f32 && stored.channels == 2) return add_floats<float2, 2>(totals, task, first, stride);
    if (stored.scalar == Scalar::f32 && stored.channels == 3) return add_floats<float3, 3>(totals, task, first, stride);
    if (stored.scalar == Scalar::f32 && stored.channels == 4) return add_floats<float4, 4>(totals, task, first, stride);
    for (std::size_t i = first; i < task.what.count; i += stride) {
        add_element(totals, stored.channels, task.what.channels, [&](int c) {
            return load_channel<double>(task.data, stored, (task.what.first + i) * stored.channels + c);
        });
    }
}

/// Thread c gets the block's totals of channel c.
__device__ Totals join_block(const ChannelTotals& totals, unsigned wanted) {
    __shared__ std::array<std::array<std::array<double, 4>, reduced_channels>, block_warps> warps;
#pragma unroll
    for (int c = 0; c < reduced_channels; ++c) {
        if ((wanted >> c & 1U) == 0) continue;
        Totals own = totals[c];
        for (int lanes = 16; lanes > 0; lanes /= 2) {
            const auto other = [&](double value) { return __shfl_down_sync(~0U, value, lanes); };
            own.add({other(own.sum), other(own.squares), other(own.least), other(own.greatest)});
        }
        if (threadIdx.x % 32 == 0) warps[threadIdx.x / 32][c] = {own.sum, own.squares, own.least, own.greatest};
    }
    __syncthreads();
    Totals all;
    if (threadIdx.x >= reduced_channels || (wanted >> threadIdx.x & 1U) == 0) return all;
    for (const auto& warp : warps)
        all.add({warp[threadIdx.x][0], warp[threadIdx.x][1], warp[threadIdx.x][2], warp[threadIdx.x][3]});
    return all;
}

/// Each block reduces a share of one task. The task's last block to finish joins the shares, in their order.
__global__ void __launch_bounds__(block_threads)
    reduce_tasks(Reducer::Tasks tasks, ChannelTotals* parts, unsigned* finished, ChannelTotals* results) {
    int index = 0;
    while (blockIdx.x >= tasks.all[index].end_block) ++index;
    const Reducer::Task task = tasks.all[index];
    const unsigned first_block = index == 0 ? 0 : tasks.all[index - 1].end_block;
    const unsigned blocks = task.end_block - first_block;
    const unsigned wanted = task.what.channels;

    ChannelTotals totals{};
    add_share(totals, task, (blockIdx.x - first_block) * block_threads + threadIdx.x, blocks * block_threads);
    Totals joined = join_block(totals, wanted);
    if (blocks > 1) {
        if (threadIdx.x < reduced_channels) {
            parts[blockIdx.x][threadIdx.x] = joined;
            __threadfence();
        }
        __syncthreads();
        // The count wraps to zero, ready for the next launch.
        if (__syncthreads_or(threadIdx.x == 0 && atomicInc(&finished[index], blocks - 1) == blocks - 1) == 0) return;
        totals = {};
        for (unsigned block = first_block + threadIdx.x; block < task.end_block; block += block_threads) {
#pragma unroll
            for (int c = 0; c < reduced_channels; ++c) {
                const Totals& part = parts[block][c];
                if ((wanted >> c & 1U) != 0)
                    totals[c].add(
                        {__ldcg(&part.sum), __ldcg(&part.squares), __ldcg(&part.least), __ldcg(&part.greatest)});
            }
        }
        joined = join_block(totals, wanted);
    }
    if (threadIdx.x < reduced_channels && (wanted >> threadIdx.x & 1U) != 0) results[index][threadIdx.x] = joined;
}

}  // namespace

Reducer::Reducer()
    : most_blocks_(2 * attribute(cudaDevAttrMultiProcessorCount)),
      parts_(sizeof(ChannelTotals) * most_tasks * most_blocks_),
      finished_(sizeof(unsigned) * most_tasks) {
    check_cuda(cudaHostAlloc(results_.out(), most_results * sizeof(ChannelTotals), cudaHostAllocMapped),
               "cudaHostAlloc");
}

void Reducer::add(const void* data, const Reduction& what, cudaStream_t stream) {
    if (held_.count == most_tasks) launch(stream);
    const std::size_t blocks = std::clamp<std::size_t>(what.count / (std::size_t{16} * block_threads), 1, most_blocks_);
    const unsigned first_block = held_.count == 0 ? 0 : held_.all[held_.count - 1].end_block;
    held_.all[held_.count++] = {data, what, first_block + static_cast<unsigned>(blocks)};
}

void Reducer::launch(cudaStream_t stream) {
    const Tasks tasks = std::exchange(held_, {});
    if (tasks.count == 0) return;
    if (!std::exchange(has_launched_, true))
        check_cuda(cudaMemsetAsync(finished_.data(), 0, finished_.size_bytes(), stream), "cudaMemsetAsync");
    if (launched_ + tasks.count > most_results) {
        check_cuda(cudaStreamSynchronize(stream), "cudaStreamSynchronize");
        set_aside();
    }
    reduce_tasks<<<tasks.all[tasks.count - 1].end_block, block_threads, 0, stream>>>(
        tasks, static_cast<ChannelTotals*>(parts_.data()), static_cast<unsigned*>(finished_.data()),
        static_cast<ChannelTotals*>(results_.get()) + launched_);
    check_cuda(cudaGetLastError(), "taking the measures");
    launched_ += tasks.count;
}

void Reducer::set_aside() {
    const auto* const results = static_cast<const ChannelTotals*>(results_.get());
    earlier_.insert(earlier_.end(), results, results + std::exchange(launched_, 0));
}

void Reducer::collect(std::vector<ChannelTotals>& results) {
    set_aside();
    results.insert(results.end(), earlier_.begin(), earlier_.end());
    earlier_.clear();
}

}  // namespace easel::cu
