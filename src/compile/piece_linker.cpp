#include "compile/piece_linker.h"

#include <algorithm>
#include <atomic>
#include <future>

#include "core/fail.h"
#include "core/hash.h"

namespace easel::compile {

PieceLinker::PieceLinker(fs::path tools_folder, int architecture)
    : tools_folder_(std::move(tools_folder)), architecture_option_(fmt::format("-arch=sm_{}", architecture)) {}

bool PieceLinker::has_tools() const {
    return !tools_folder_.empty() && !find_program(tools_folder_ / "ptxas").empty() &&
           !find_program(tools_folder_ / "nvlink").empty();
}

std::string PieceLinker::link(std::vector<std::string> pieces, const IsAbandoned& is_abandoned) const {
    const TemporaryFolder folder;
    const auto run_tool = [&](const std::vector<std::string>& arguments) {
        const Outcome outcome = run_unless(is_abandoned, {arguments, {}, folder.path()});
        if (outcome.exit_code != 0) fail("{}", outcome.output);
    };
    // The longest start first, so that none runs alone at the end.
    std::ranges::stable_sort(pieces, std::greater{}, &std::string::size);
    std::vector<std::string> hashes;
    std::vector<std::size_t> missing;
    std::unique_lock lock(mutex_);
    for (std::size_t i = 0; i < pieces.size(); ++i) {
        if (const auto known = objects_.find(hashes.emplace_back(hash_hex(pieces[i]))); known != objects_.end()) {
            write_file(folder / (hashes[i] + ".cubin"), known->second);
        } else {
            missing.push_back(i);
        }
    }
    std::erase_if(objects_, [&](const auto& object) { return std::ranges::count(hashes, object.first) == 0; });
    lock.unlock();

    std::atomic<std::size_t> next = 0;
    const auto assemble = [&] {
        for (std::size_t turn = next++; turn < missing.size(); turn = next++) {
            const std::string& hash = hashes[missing[turn]];
            write_file(folder / (hash + ".ptx"), pieces[missing[turn]]);
            // -O1 takes little longer than -O0, and its code runs three times as fast.
            // With 64 registers a block may have 1024 threads, so any launch fits that the final build allows.
            run_tool({tools_folder_ / "ptxas", architecture_option_, "--compile-only", "-O1", "--maxrregcount=64",
                      hash + ".ptx", "-o", hash + ".cubin"});
            const std::lock_guard storing(mutex_);
            objects_[hash] = read_file(folder / (hash + ".cubin"));
        }
    };
    std::vector<std::future<void>> workers(std::min<std::size_t>(missing.size(), usable_cores()));
    for (std::future<void>& worker : workers) worker = std::async(std::launch::async, assemble);
    for (std::future<void>& worker : workers) worker.get();

    std::vector<std::string> arguments{tools_folder_ / "nvlink", architecture_option_, "-o", "linked.cubin"};
    for (const std::string& hash : hashes) arguments.push_back(hash + ".cubin");
    run_tool(arguments);
    return read_file(folder / "linked.cubin");
}

}  // namespace easel::compile
