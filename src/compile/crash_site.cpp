#include "compile/crash_site.h"

#include <dlfcn.h>
#include <elfutils/libdw.h>
#include <fcntl.h>
#include <unistd.h>
#include <unwind.h>

#include "core/files.h"
#include "core/text.h"
#include "easel/detail/handle.h"

namespace easel::compile {
namespace {

std::optional<plugin::Where> line_at(std::uintptr_t address) {
    Dl_info library{};
    // Plugins alone are loaded from memory, through /proc.
    if (dladdr(reinterpret_cast<void*>(address), &library) == 0 ||
        !std::string_view(library.dli_fname).starts_with("/proc/"))
        return std::nullopt;
    const detail::Handle<int, close> file(open(library.dli_fname, O_RDONLY | O_CLOEXEC));
    const detail::Handle<Dwarf*, dwarf_end> dwarf(dwarf_begin(file.get(), DWARF_C_READ));
    const Dwarf_Addr offset = address - reinterpret_cast<std::uintptr_t>(library.dli_fbase);
    Dwarf_Die unit;
    if (!dwarf || dwarf_addrdie(dwarf.get(), offset, &unit) == nullptr) return std::nullopt;
    Dwarf_Line* line = dwarf_getsrc_die(&unit, offset);
    const char* source = dwarf_linesrc(line, nullptr, nullptr);
    if (source == nullptr || !fs::exists(source) || contains(source, "/src/runtime/") ||
        contains(source, "/include/easel/") || std::string_view(source).starts_with("/usr/")) {
        return std::nullopt;
    }
    plugin::Where where{shown_path(source)};
    dwarf_lineno(line, &where.line);
    return where;
}

}  // namespace

std::optional<plugin::Where> crash_site() {
    std::optional<plugin::Where> site;
    const auto visit = [](_Unwind_Context* frame, void* out) {
        // A return address lies after its call; the address of a fault is the instruction itself.
        int is_exact = 0;
        const std::uintptr_t address = _Unwind_GetIPInfo(frame, &is_exact);
        auto& found = *static_cast<std::optional<plugin::Where>*>(out);
        found = line_at(address - (is_exact != 0 ? 0 : 1));
        return found ? _URC_END_OF_STACK : _URC_NO_REASON;
    };
    _Unwind_Backtrace(visit, &site);
    return site;
}

}  // namespace easel::compile
