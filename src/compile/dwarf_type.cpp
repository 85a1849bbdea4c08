#include "compile/dwarf_type.h"

#include <cxxabi.h>
#include <dwarf.h>

#include <algorithm>
#include <cstdlib>

#include "core/text.h"

namespace easel::compile {
namespace {

using plugin::Member;
using plugin::MemberKind;
using plugin::Type;
using OptionalDie = std::optional<Dwarf_Die>;

/// As many numbers as fill constant memory; a larger type is left undescribed.
constexpr std::size_t most_members = 65536;

int tag_of(Dwarf_Die die) { return dwarf_tag(&die); }

bool is_transparent(int tag) {
    return tag == DW_TAG_typedef || tag == DW_TAG_const_type || tag == DW_TAG_volatile_type ||
           tag == DW_TAG_restrict_type || tag == DW_TAG_reference_type || tag == DW_TAG_rvalue_reference_type;
}

OptionalDie underlying(OptionalDie type) {
    while (type && is_transparent(tag_of(*type))) type = referenced(*type, DW_AT_type);
    return type;
}

std::size_t array_length(Dwarf_Die range) {
    if (const auto count = number_of(range, DW_AT_count)) return *count;
    const auto last = number_of(range, DW_AT_upper_bound);
    return last ? *last + 1 : 0;
}

std::size_t size_of(OptionalDie type) {
    type = underlying(type);
    if (!type) return 0;
    if (tag_of(*type) == DW_TAG_pointer_type) return sizeof(void*);
    if (tag_of(*type) != DW_TAG_array_type) return number_of(*type, DW_AT_byte_size).value_or(0);
    std::size_t size = size_of(referenced(*type, DW_AT_type));
    for (const Dwarf_Die& range : children_of(*type)) size *= array_length(range);
    return size;
}

std::string name_of(OptionalDie type) {
    if (!type) return "void";
    const OptionalDie inner = referenced(*type, DW_AT_type);
    switch (tag_of(*type)) {
        case DW_TAG_pointer_type: return name_of(inner) + "*";
        case DW_TAG_array_type: return name_of(inner) + "[]";
        case DW_TAG_const_type:
            return inner && underlying(inner) && name_of(inner).ends_with('*') ? name_of(inner)
                                                                               : "const " + name_of(inner);
        case DW_TAG_volatile_type:
        case DW_TAG_restrict_type:
        case DW_TAG_reference_type:
        case DW_TAG_rvalue_reference_type: return name_of(inner);
        default: return source_name(text_of(*type, DW_AT_name));
    }
}

std::optional<Scalar> scalar_of(Dwarf_Word encoding, std::size_t size) {
    const bool is_signed = encoding == DW_ATE_signed || encoding == DW_ATE_signed_char;
    const bool real = encoding == DW_ATE_float;
    switch (size) {
        case 1: return is_signed ? Scalar::i8 : Scalar::u8;
        case 2: return real ? Scalar::f16 : (is_signed ? Scalar::i16 : Scalar::u16);
        case 4: return real ? Scalar::f32 : (is_signed ? Scalar::i32 : Scalar::u32);
        case 8: return real ? Scalar::f64 : (is_signed ? Scalar::i64 : Scalar::u64);
        default: return std::nullopt;
    }
}

Type describe(OptionalDie type, int pointer_depth);

class Flattener {
public:
    explicit Flattener(int pointer_depth) : pointer_depth_(pointer_depth) {}

    /// False if some part is neither a number nor a handle.
    bool add(OptionalDie type, const std::string& path, std::size_t offset) {
        if (!type || members.size() >= most_members) return false;
        const int tag = tag_of(*type);
        const std::string name = text_of(*type, DW_AT_name);
        const auto emit = [&](Member member) {
            member.path = path;
            member.offset = offset;
            members.push_back(std::move(member));
            return true;
        };
        // Both handles are 64-bit integers; only the typedef tells them apart.
        if (name == "cudaTextureObject_t" || name == "CUtexObject") return emit({.kind = MemberKind::texture});
        if (name == "cudaSurfaceObject_t" || name == "CUsurfObject")
            return emit({.kind = MemberKind::surface, .writable = true});
        if (name == "__half") return emit({.scalar = Scalar::f16});
        const OptionalDie inner = referenced(*type, DW_AT_type);
        if (is_transparent(tag)) return add(inner, path, offset);
        if (tag == DW_TAG_pointer_type && pointer_depth_ == 0 && name_of(underlying(inner)) == "cudaArray")
            return emit({.kind = MemberKind::array, .writable = !is_const(*type)});
        if (tag == DW_TAG_pointer_type) {
            // A list node points to its own type, so only the first level is described.
            auto pointee = std::make_shared<const Type>(pointer_depth_ == 0 ? describe(inner, 1) : Type{});
            return emit({.kind = MemberKind::pointer, .pointee = std::move(pointee), .writable = !is_const(*type)});
        }
        if (tag == DW_TAG_base_type || tag == DW_TAG_enumeration_type) {
            const Dwarf_Word encoding =
                tag == DW_TAG_base_type ? number_of(*type, DW_AT_encoding).value_or(0) : Dwarf_Word{DW_ATE_signed};
            const std::optional<Scalar> scalar = scalar_of(encoding, size_of(type));
            return scalar && emit({.kind = encoding == DW_ATE_boolean ? MemberKind::boolean : MemberKind::number,
                                   .scalar = *scalar});
        }
        if (tag == DW_TAG_array_type) return add_array(inner, children_of(*type), 0, path, offset);
        return (tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type) &&
               add_fields(*type, path, offset);
    }

    std::vector<Member> members;

private:
    bool add_array(OptionalDie element, const std::vector<Dwarf_Die>& ranges, std::size_t axis, const std::string& path,
                   std::size_t offset) {
        if (axis == ranges.size()) return add(element, path, offset);
        std::size_t stride = size_of(element);
        for (std::size_t later = axis + 1; later < ranges.size(); ++later) stride *= array_length(ranges[later]);
        for (std::size_t i = 0; i < array_length(ranges[axis]); ++i) {
            if (!add_array(element, ranges, axis + 1, fmt::format("{}[{}]", path, i), offset + i * stride))
                return false;
        }
        return true;
    }

    bool add_fields(Dwarf_Die type, const std::string& path, std::size_t offset) {
        for (Dwarf_Die& field : children_of(type)) {
            const int tag = tag_of(field);
            if ((tag != DW_TAG_member && tag != DW_TAG_inheritance) || dwarf_hasattr(&field, DW_AT_declaration) != 0)
                continue;
            const std::string name = text_of(field, DW_AT_name);
            if (dwarf_hasattr(&field, DW_AT_bit_size) != 0 || name.starts_with("_vptr") || name.starts_with("__vptr"))
                return false;
            // NVIDIA's compilers make up names for base classes and unnamed members.
            const bool unnamed = name.empty() || name.starts_with("__b_") || name.starts_with("__T");
            if (!add(referenced(field, DW_AT_type), unnamed ? path : fmt::format("{}.{}", path, name),
                     offset + location_of(field)))
                return false;
            if (tag_of(type) == DW_TAG_union_type) break;
        }
        return true;
    }

    /// DWARF 2, which NVIDIA's compilers write, gives an offset as an expression.
    static std::size_t location_of(Dwarf_Die field) {
        Dwarf_Attribute attribute;
        Dwarf_Op* operations = nullptr;
        std::size_t count = 0;
        if (dwarf_attr(&field, DW_AT_data_member_location, &attribute) == nullptr) return 0;
        return dwarf_getlocation(&attribute, &operations, &count) == 0 && count == 1 ? operations[0].number : 0;
    }

    int pointer_depth_;
};

Type describe(OptionalDie type, int pointer_depth) {
    Flattener flattener(pointer_depth);
    if (!flattener.add(type, "", 0)) flattener.members.clear();
    return {name_of(type), size_of(type), std::move(flattener.members)};
}

std::optional<std::string> demangle(const std::string& symbol) {
    char* demangled =
        symbol.starts_with("_Z") ? abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr) : nullptr;
    if (demangled == nullptr) return std::nullopt;
    std::string full = replace_all(demangled, "(anonymous namespace)::", "");
    std::free(demangled);
    return full;
}

}  // namespace

OptionalDie referenced(Dwarf_Die die, unsigned attribute) {
    Dwarf_Attribute found;
    Dwarf_Die result;
    if (dwarf_formref_die(dwarf_attr_integrate(&die, attribute, &found), &result) == nullptr) return std::nullopt;
    return result;
}

std::optional<Dwarf_Word> number_of(Dwarf_Die die, unsigned attribute) {
    Dwarf_Attribute found;
    Dwarf_Word number = 0;
    if (dwarf_formudata(dwarf_attr_integrate(&die, attribute, &found), &number) != 0) return std::nullopt;
    return number;
}

std::string text_of(Dwarf_Die die, unsigned attribute) {
    Dwarf_Attribute found;
    const char* text = dwarf_formstring(dwarf_attr_integrate(&die, attribute, &found));
    return text != nullptr ? text : "";
}

std::vector<Dwarf_Die> children_of(Dwarf_Die die) {
    std::vector<Dwarf_Die> children;
    Dwarf_Die child;
    for (int status = dwarf_child(&die, &child); status == 0; status = dwarf_siblingof(&children.back(), &child))
        children.push_back(child);
    return children;
}

Type type_of(Dwarf_Die owner) { return describe(referenced(owner, DW_AT_type), 0); }

bool is_const(Dwarf_Die variable) {
    for (OptionalDie type = referenced(variable, DW_AT_type); type; type = referenced(*type, DW_AT_type)) {
        if (tag_of(*type) == DW_TAG_const_type) return true;
        if (!is_transparent(tag_of(*type)) && tag_of(*type) != DW_TAG_array_type) break;
    }
    return false;
}

std::string last_name(const std::string& symbol) {
    const std::string full = demangle(symbol).value_or(symbol);
    return full.substr(full.rfind(':') + 1);
}

std::string variable_name(const std::string& symbol) {
    const std::string name = source_name(symbol);
    return symbol.starts_with("_ZZ") ? name + "::" + last_name(symbol) : name;
}

bool holds_address(Dwarf_Die variable) {
    const OptionalDie type = referenced(variable, DW_AT_type);
    if (!type) return false;
    if (tag_of(*type) == DW_TAG_pointer_type ||
        is_one_of(text_of(*type, DW_AT_name), {"cudaTextureObject_t", "cudaSurfaceObject_t"}))
        return true;
    const auto field_does = [](Dwarf_Die field) {
        const bool is_field = tag_of(field) == DW_TAG_member || tag_of(field) == DW_TAG_inheritance;
        return is_field && dwarf_hasattr(&field, DW_AT_declaration) == 0 && holds_address(field);
    };
    return holds_address(*type) || std::ranges::any_of(children_of(*type), field_does);
}

std::optional<std::string> parameter_list(const std::string& symbol) {
    const std::string full = demangle(symbol).value_or("");
    const std::size_t close = full.rfind(')');
    if (close == std::string::npos) return std::nullopt;
    int depth = 0;
    for (std::size_t i = close + 1; i-- > 0;) {
        depth += static_cast<int>(full[i] == ')') - static_cast<int>(full[i] == '(');
        if (depth == 0) return full.substr(i + 1, close - i - 1);
    }
    return std::nullopt;
}

std::string source_name(const std::string& symbol) {
    const std::optional<std::string> full = demangle(symbol);
    if (!full) return symbol;
    std::string name;
    int depth = 0;
    for (const char c : *full) {
        if (c == '(' && depth == 0) break;
        depth += static_cast<int>(c == '<') - static_cast<int>(c == '>');
        name += c;
        // What came before is a template's return type, or the namespace that nvcc gives to static things.
        if ((c == ' ' && depth == 0) || (name.starts_with("_INTERNAL_") && name.ends_with("::"))) name.clear();
    }
    return name;
}

}  // namespace easel::compile
