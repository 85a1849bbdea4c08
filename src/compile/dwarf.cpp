#include "compile/dwarf.h"

#include <dwarf.h>
#include <gelf.h>

#include <algorithm>
#include <map>

#include "compile/dwarf_type.h"
#include "core/files.h"
#include "core/text.h"
#include "easel/detail/handle.h"

namespace easel::compile {
namespace {

// The CPU runtime marks `__global__` and `__constant__` with alignments, which GCC records.
constexpr Dwarf_Word kernel_alignment = 128;
constexpr Dwarf_Word constant_alignment = 512;
constexpr Dwarf_Word cuda_constant_space = 4;

using ElfFile = detail::Handle<Elf*, elf_end>;

/// It borrows the image.
ElfFile open_elf(std::string& image) {
    elf_version(EV_CURRENT);
    ElfFile elf(elf_memory(image.data(), image.size()));
    if (!elf) fail("the compiler's output cannot be read: {}", elf_errmsg(-1));
    return elf;
}

void for_each_section(Elf* elf, GElf_Word type, const std::function<void(Elf_Data*, const GElf_Shdr&)>& visit) {
    for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf, section)) != nullptr;) {
        GElf_Shdr header;
        if (gelf_getshdr(section, &header) != nullptr && header.sh_type == type)
            visit(elf_getdata(section, nullptr), header);
    }
}

void for_each_symbol(Elf* elf, const std::function<void(const GElf_Sym&, std::string_view name)>& visit) {
    for_each_section(elf, SHT_SYMTAB, [&](Elf_Data* data, const GElf_Shdr& header) {
        GElf_Sym symbol;
        for (int i = 0; gelf_getsym(data, i, &symbol) != nullptr; ++i)
            visit(symbol, elf_strptr(elf, header.sh_link, symbol.st_name));
    });
}

std::map<GElf_Addr, std::string> symbols_by_address(Elf* elf) {
    std::map<GElf_Addr, std::string> symbols;
    for_each_symbol(elf, [&](const GElf_Sym& symbol, std::string_view name) {
        const int kind = GELF_ST_TYPE(symbol.st_info);
        if (kind == STT_FUNC || kind == STT_OBJECT) symbols[symbol.st_value] = name;
    });
    return symbols;
}

GElf_Shdr section_of(Elf* elf, const GElf_Sym& symbol) {
    GElf_Shdr header{};
    gelf_getshdr(elf_getscn(elf, symbol.st_shndx), &header);
    return header;
}

/// The address is in a relocation, or else where the pointer lies.
GElf_Addr pointee_of(Elf* elf, std::string_view image, const GElf_Sym& pointer) {
    const GElf_Shdr section = section_of(elf, pointer);
    GElf_Addr address = 0;
    image.copy(reinterpret_cast<char*>(&address), sizeof address,
               section.sh_offset + pointer.st_value - section.sh_addr);
    for_each_section(elf, SHT_RELA, [&](Elf_Data* data, const GElf_Shdr& /*header*/) {
        GElf_Rela relocation;
        for (int i = 0; gelf_getrela(data, i, &relocation) != nullptr; ++i) {
            if (relocation.r_offset == pointer.st_value) address = relocation.r_addend;
        }
    });
    return address;
}

bool is_state(Elf* elf, const GElf_Sym& symbol, std::string_view name) {
    if (symbol.st_shndx == SHN_UNDEF) {
        name = name.substr(0, name.find('@'));
        return name == "random_r" || name.ends_with("rand48_r") || name.starts_with("curand");
    }
    std::size_t names = 0;
    elf_getshdrstrndx(elf, &names);
    const char* section = elf_strptr(elf, names, section_of(elf, symbol).sh_name);
    if (GELF_ST_TYPE(symbol.st_info) != STT_OBJECT || section == nullptr ||
        !is_one_of(section, {".data", ".bss", "__nv_managed_data__"}))
        return false;
    // The compilers' own have two underscores, or a dot.
    const std::string own_name = last_name(std::string(name));
    return !contains(name, "easel_") && !own_name.starts_with("__") && !name.starts_with("DW.ref.") &&
           !name.starts_with("completed.") && !name.starts_with("_ZGV");
}

void for_each_unit(Elf* elf, const std::function<void(Dwarf_Die)>& visit) {
    const detail::Handle<Dwarf*, dwarf_end> dwarf(dwarf_begin_elf(elf, DWARF_C_READ, nullptr));
    // Code with no functions has no debug information either.
    if (!dwarf) return;
    Dwarf_Die root;
    for (Dwarf_CU* unit = nullptr; dwarf_get_units(dwarf.get(), unit, &unit, nullptr, nullptr, &root, nullptr) == 0;)
        visit(root);
}

/// Nothing for a variable that lives on the stack or in a register.
std::optional<Dwarf_Addr> fixed_address(Dwarf_Die variable) {
    Dwarf_Attribute location;
    Dwarf_Op* operations = nullptr;
    std::size_t count = 0;
    if (dwarf_getlocation(dwarf_attr(&variable, DW_AT_location, &location), &operations, &count) != 0 || count != 1 ||
        operations[0].atom != DW_OP_addr)
        return std::nullopt;
    return operations[0].number;
}

void find_addresses(Dwarf_Die scope, std::set<std::string>& names) {
    for (Dwarf_Die& die : children_of(scope)) {
        const int tag = dwarf_tag(&die);
        if (tag == DW_TAG_namespace || tag == DW_TAG_subprogram || tag == DW_TAG_lexical_block)
            find_addresses(die, names);
        if (tag == DW_TAG_variable && fixed_address(die) && holds_address(die)) names.insert(text_of(die, DW_AT_name));
    }
}

class DwarfReader {
public:
    DwarfReader(Elf* elf, const std::function<bool(const std::string&)>& wanted)
        : symbols_(symbols_by_address(elf)), wanted_(wanted) {}

    void visit(Dwarf_Die scope) {
        for (Dwarf_Die& die : children_of(scope)) {
            const int tag = dwarf_tag(&die);
            if (tag == DW_TAG_namespace) visit(die);
            if (tag == DW_TAG_subprogram) add_function(die);
            if (tag == DW_TAG_variable) add_constant(die);
        }
    }

    void visit_all(Elf* elf) {
        for_each_unit(elf, [this](Dwarf_Die root) { visit(root); });
    }

    DebugInfo info;
    std::vector<Dwarf_Addr> addresses;  ///< Of its functions.

private:
    /// Every function in a cubin starts at address 0, but has a linkage name; GCC gives static ones only an address.
    std::string symbol_of(Dwarf_Die die, Dwarf_Addr address) {
        const std::string name = text_of(die, DW_AT_MIPS_linkage_name);
        return name.empty() ? symbols_[address] : name;
    }

    void add_function(Dwarf_Die die) {
        Dwarf_Addr address = 0;
        if (dwarf_lowpc(&die, &address) != 0) return;
        const std::string symbol = symbol_of(die, address);
        plugin::Function function{.is_kernel = number_of(die, DW_AT_alignment) == kernel_alignment};
        if (!function.is_kernel && !wanted_(symbol)) return;
        function.name = source_name(symbol);
        function.result = type_of(die);
        const char* file = dwarf_decl_file(&die);
        function.where.source = file != nullptr ? shown_path(file) : function.name;
        dwarf_decl_line(&die, &function.where.line);
        // The copy of a function that is also inlined may list its arguments in another order.
        for (Dwarf_Die& child : children_of(referenced(die, DW_AT_abstract_origin).value_or(die))) {
            if (dwarf_tag(&child) != DW_TAG_formal_parameter) continue;
            const std::string name = text_of(child, DW_AT_name);
            function.arguments.push_back(
                {name.empty() ? fmt::format("arg{}", function.arguments.size()) : name, type_of(child)});
        }
        std::vector<std::string> types;
        types.reserve(function.arguments.size());
        for (const plugin::Variable& argument : function.arguments) types.push_back(argument.type.name);
        function.parameters = parameter_list(symbol).value_or(join(types));
        info.functions.emplace_back(symbol, std::move(function));
        addresses.push_back(address);
    }

    void add_constant(Dwarf_Die die) {
        if (number_of(die, DW_AT_address_class) != cuda_constant_space &&
            number_of(die, DW_AT_alignment) != constant_alignment)
            return;
        const std::optional<Dwarf_Addr> address = fixed_address(die);
        if (is_const(die) || !address) return;
        const std::string symbol = symbol_of(die, *address);
        if (!symbol.starts_with("_ZZ"))
            info.constants.emplace_back(symbol, plugin::Variable{source_name(symbol), type_of(die)});
    }

    std::map<GElf_Addr, std::string> symbols_;
    const std::function<bool(const std::string&)>& wanted_;
};

}  // namespace

DebugInfo read_debug_info(std::string image, const std::function<bool(const std::string&)>& wanted) {
    const ElfFile elf = open_elf(image);
    DwarfReader reader(elf.get(), wanted);
    reader.visit_all(elf.get());
    return std::move(reader.info);
}

LibraryInfo read_library_info(std::string image, const std::vector<std::string>& pointers) {
    const ElfFile elf = open_elf(image);
    LibraryInfo info;
    std::map<std::string, GElf_Addr, std::less<>> pointees;
    for_each_symbol(elf.get(), [&](const GElf_Sym& symbol, std::string_view name) {
        if (is_state(elf.get(), symbol, name)) {
            info.has_state = true;
            info.draws_random_numbers = info.draws_random_numbers || symbol.st_shndx == SHN_UNDEF;
        }
        if (std::ranges::count(pointers, name) > 0) pointees.emplace(name, pointee_of(elf.get(), image, symbol));
    });
    std::map<GElf_Addr, std::string> symbols = symbols_by_address(elf.get());
    const std::function wanted = [&](const std::string& symbol) {
        return std::ranges::any_of(pointees, [&](const auto& pointee) { return symbols[pointee.second] == symbol; });
    };
    DwarfReader reader(elf.get(), wanted);
    reader.visit_all(elf.get());
    for (const std::string& pointer : pointers) {
        const auto found = pointees.contains(pointer) ? std::ranges::find(reader.addresses, pointees[pointer])
                                                      : reader.addresses.end();
        info.functions.emplace_back();
        if (found != reader.addresses.end())
            info.functions.back() = reader.info.functions[found - reader.addresses.begin()].second;
    }
    return info;
}

std::vector<StaticVariable> library_variables(std::string image) {
    const ElfFile elf = open_elf(image);
    std::vector<StaticVariable> variables;
    for_each_symbol(elf.get(), [&](const GElf_Sym& symbol, std::string_view name) {
        if (symbol.st_shndx != SHN_UNDEF && symbol.st_size > 0 && is_state(elf.get(), symbol, name))
            variables.push_back({variable_name(std::string(name)), std::string(name), symbol.st_value, symbol.st_size});
    });
    return variables;
}

std::set<std::string> variables_with_addresses(std::string image) {
    std::set<std::string> names;
    for_each_unit(open_elf(image).get(), [&](Dwarf_Die root) { find_addresses(root, names); });
    return names;
}

}  // namespace easel::compile
