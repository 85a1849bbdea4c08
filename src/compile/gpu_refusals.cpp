#include "compile/gpu_refusals.h"

#include <array>

#include "compile/dwarf_type.h"
#include "core/text.h"

namespace easel::compile {
namespace {

constexpr std::size_t static_shared_limit_bytes = std::size_t{48} * 1024;

/// An atomic function, and the types that CUDA has it for, as the demangler spells them.
struct Atomic {
    std::string_view name;
    std::string_view types;
};

constexpr std::string_view atomic_integers = "int, unsigned int, long long, unsigned long long";
constexpr std::array<Atomic, 11> atomics{{
    {"atomicAdd", "int, unsigned int, unsigned long long, float, double, __half, float2, float4"},
    {"atomicSub", "int, unsigned int"},
    {"atomicExch", "int, unsigned int, unsigned long long, float"},
    {"atomicCAS", "int, unsigned int, unsigned long long, unsigned short"},
    {"atomicInc", "unsigned int"},
    {"atomicDec", "unsigned int"},
    {"atomicMin", atomic_integers},
    {"atomicMax", atomic_integers},
    {"atomicAnd", atomic_integers},
    {"atomicOr", atomic_integers},
    {"atomicXor", atomic_integers},
}};

/// The number of parts of a type such as `float3`; 0 for any other.
int vector_parts(std::string_view type) {
    const bool is_vector =
        type.back() >= '1' && type.back() <= '4' &&
        is_one_of(type.substr(0, type.size() - 1), {"char", "uchar", "short", "ushort", "int", "uint", "long", "ulong",
                                                    "longlong", "ulonglong", "float", "double"});
    return is_vector ? type.back() - '0' : 0;
}

bool is_wide_or_real(std::string_view type) {
    return is_one_of(type, {"long", "unsigned long", "long long", "unsigned long long", "float", "double"});
}

bool has_cached_load(std::string_view type) {
    if (is_one_of(type, {"long2", "ulong2", "long4", "ulong4", "longlong4", "ulonglong4", "double4"})) return false;
    return vector_parts(type) == 2 || vector_parts(type) == 4 || is_wide_or_real(type) ||
           is_one_of(type, {"char", "signed char", "unsigned char", "short", "unsigned short", "int", "unsigned int",
                            "__half"});
}

/// What to do in place of calling `name` for `type`; empty if CUDA has that.
std::string cure_for_call(std::string_view name, std::string_view type) {
    for (const Atomic& atomic : atomics) {
        if (!name.starts_with(atomic.name)) continue;
        if (contains(fmt::format(", {},", atomic.types), fmt::format(", {},", type))) return "";
        return fmt::format("use one of its types ({}){}", atomic.types,
                           atomic.name == "atomicCAS" ? "" : ", or write your own overload as a loop around atomicCAS");
    }
    if (name == "__ldg") return has_cached_load(type) ? "" : "read through the pointer itself";
    // A plugin's own type passes, as it may be an enum or convert to a number.
    const bool is_no_number = type.ends_with('*') || vector_parts(type) > 0;
    if (name.starts_with("__shfl")) return is_no_number ? "shuffle one number at a time" : "";
    return is_no_number || is_wide_or_real(type) ? "use int or unsigned int, or a loop of __shfl_xor_sync" : "";
}

/// An `extern __shared__` array leaves a reference among the shared variables, and anything initialized leaves a guard.
std::size_t static_shared_bytes(const Assembly& assembly, const std::vector<std::string_view>& reached,
                                const plugin::Uses& uses) {
    std::size_t total = 0;
    for (const std::string_view variable : reached) {
        const std::size_t bytes = assembly.shared_bytes(variable);
        const bool is_guard = variable.starts_with("_ZGV") || variable == "__tls_guard";
        if (!is_guard && !(uses.dynamic_shared_memory && bytes == sizeof(void*))) total += bytes;
    }
    return total;
}

}  // namespace

std::vector<std::string> gpu_refusals(const Assembly& assembly, std::string_view symbol,
                                      const plugin::Function& function) {
    std::vector<std::string> warnings;
    const auto warn = [&](const std::string& what, std::string_view cure) {
        warnings.push_back(fmt::format("{}: \"{}\" runs on the CPU, but a GPU will refuse it, as it {}; {}",
                                       function.where.text(), function.name, what, cure));
    };
    const std::vector<std::string_view> reached = assembly.reached_from(symbol);
    if (const std::size_t bytes = static_shared_bytes(assembly, reached, function.uses);
        bytes > static_shared_limit_bytes) {
        warn(fmt::format("has {} bytes of static __shared__ memory, and the limit is {} (48 KB)", bytes,
                         static_shared_limit_bytes),
             "use less, or make the array extern __shared__ and set the pass's shared_bytes");
    }
    // The runtime has names such as `easel_any_type::atomicMax<float>`.
    constexpr std::string_view scope = "easel_any_type";
    for (const std::string_view called : reached) {
        const std::string full = contains(called, scope) ? source_name(std::string(called)) : "";
        if (!full.starts_with(scope) || !full.ends_with('>')) continue;
        const std::size_t open = full.find('<');
        const std::string name = full.substr(0, open).substr(scope.size() + 2);
        const std::string type(trim(std::string_view(full).substr(open + 1, full.size() - open - 2)));
        if (const std::string cure = cure_for_call(name, type); !cure.empty())
            warn(fmt::format("calls {} for {}, which CUDA lacks", name, type), cure);
    }
    return warnings;
}

}  // namespace easel::compile
