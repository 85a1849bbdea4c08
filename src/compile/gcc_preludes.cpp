#include "compile/gcc_preludes.h"

#include <sys/mman.h>

#include <algorithm>

#include "compile/dependencies.h"
#include "core/fail.h"
#include "core/text.h"

namespace easel::compile {
namespace {

/// Each has 20 to 40 MB.
constexpr std::size_t preludes_limit_bytes = std::size_t{256} << 20U;
/// Precompiling takes about as long as it saves in this many compiles.
constexpr std::size_t compiles_to_pay = 4;

/// An upgrade of the C or C++ library changes it.
std::string time_and_size(const fs::path& header) {
    std::error_code ignored;
    return fmt::format("{} {}", fs::last_write_time(header, ignored).time_since_epoch().count(),
                       fs::file_size(header, ignored));
}

/// Headers are named as `math.h` or as `bits/types.h`.
bool has_namesake(const fs::path& folder, const fs::path& header) {
    std::error_code ignored;
    return fs::exists(folder / header.filename(), ignored) ||
           fs::exists(folder / header.parent_path().filename() / header.filename(), ignored);
}

}  // namespace

GccPreludes::GccPreludes(std::string gcc, std::string identity, fs::path prelude)
    : gcc_(std::move(gcc)),
      identity_(std::move(identity)),
      prelude_(std::move(prelude)),
      cache_(cache_folder() / "preludes", preludes_limit_bytes) {}

// GCC accepts a file that was made under other optimization options, and may then crash.
std::string GccPreludes::key_for(const std::vector<std::string>& options) const {
    return fmt::format("{} {}\n{}\n{}", compiling_code_hash(), identity_, prelude_.string(), join(options, "\n"));
}

std::string GccPreludes::include_line() const { return fmt::format("#include \"{}\"\n", prelude_.string()); }

// A cache entry is GCC's file, then the path and the time and size of each of the system's headers in it.
const GccPreludes::Precompiled* GccPreludes::keep(const std::string& key, const std::vector<std::string>& entry) const {
    Precompiled precompiled;
    if (!entry.empty()) {
        precompiled.file = Descriptor(memfd_create("prelude", MFD_CLOEXEC));
        if (write_all(precompiled.file.get(), std::as_bytes(std::span(entry[0]))) != 0) precompiled.file = {};
    }
    for (std::size_t i = 1; i < entry.size(); i += 2) precompiled.headers.emplace_back(entry[i]);
    const std::lock_guard lock(mutex_);
    return &kept_.try_emplace(key, std::move(precompiled)).first->second;
}

const GccPreludes::Precompiled* GccPreludes::find(const std::string& key) const {
    {
        const std::lock_guard lock(mutex_);
        if (const auto kept = kept_.find(key); kept != kept_.end()) return &kept->second;
    }
    const std::optional<std::vector<std::string>> entry = cache_.find(key);
    if (!entry) return nullptr;
    for (std::size_t i = 1; i + 1 < entry->size(); i += 2) {
        if (time_and_size((*entry)[i]) != (*entry)[i + 1]) return nullptr;
    }
    return keep(key, *entry);
}

// The compiles that went without are counted in the cache, as most processes make only one.
bool GccPreludes::is_due(const std::string& key) const {
    const std::string counter = "compiles without " + key;
    std::vector<std::string> marks = cache_.find(counter).value_or(std::vector<std::string>{});
    marks.resize((marks.size() + 1) % compiles_to_pay);
    cache_.store(counter, marks);
    return marks.empty();
}

void GccPreludes::precompile(const std::vector<std::string>& options, const IsAbandoned& is_abandoned) const {
    const std::string key = key_for(options);
    if (find(key) != nullptr) return;
    std::vector<std::string> entry;
    try {
        const TemporaryFolder folder;
        write_file(folder / "precompiled.h", include_line());
        std::vector<std::string> arguments{gcc_, "-xc++-header", "precompiled.h", "-o", "made", "-MD", "-MF", "made.d"};
        arguments.insert(arguments.end(), options.begin(), options.end());
        if (is_abandoned) std::ranges::copy(options_to_end_with_gcc(), std::back_inserter(arguments));
        if (run_unless(is_abandoned, {arguments, {"CPATH=", "CPLUS_INCLUDE_PATH="}, folder.path()}).exit_code == 0) {
            entry.push_back(read_file(folder / "made", preludes_limit_bytes));
            // The runtime's folder is named by its contents.
            const std::string runtime = prelude_.parent_path();
            for (const fs::path& header : read_dependencies(folder / "made.d", "")) {
                if (!header.string().starts_with(runtime)) entry.insert(entry.end(), {header, time_and_size(header)});
            }
            cache_.store(key, entry);
        }
    } catch (const Error&) {
        entry.clear();
    }
    keep(key, entry);
}

std::vector<std::string> GccPreludes::offer(const std::vector<std::string>& options, const fs::path& folder,
                                            const std::vector<fs::path>& include_folders,
                                            const IsAbandoned& is_abandoned) const {
    const std::string key = key_for(options);
    const Precompiled* precompiled = find(key);
    if (precompiled == nullptr && is_due(key)) {
        precompile(options, is_abandoned);
        precompiled = find(key);
    }
    if (precompiled == nullptr || precompiled->file.get() < 0) return {};
    for (const fs::path& include : include_folders) {
        if (std::ranges::any_of(precompiled->headers, [&](const fs::path& one) { return has_namesake(include, one); }))
            return {};
    }
    // If GCC cannot use the one file, it reads the other.
    std::error_code ignored;
    fs::create_symlink(fmt::format("/proc/{}/fd/{}", getpid(), precompiled->file.get()), folder / "precompiled.h.gch",
                       ignored);
    write_file(folder / "precompiled.h", include_line());
    return {"-fpch-preprocess", "-include", "precompiled.h"};
}

}  // namespace easel::compile
