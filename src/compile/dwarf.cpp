#include "compile/dwarf.h"

#include <dwarf.h>
#include <gelf.h>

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

std::map<GElf_Addr, std::string> symbols_by_address(Elf* elf) {
    std::map<GElf_Addr, std::string> symbols;
    for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf, section)) != nullptr;) {
        GElf_Shdr header;
        if (gelf_getshdr(section, &header) == nullptr || header.sh_type != SHT_SYMTAB) continue;
        GElf_Sym symbol;
        for (int i = 0; gelf_getsym(elf_getdata(section, nullptr), i, &symbol) != nullptr; ++i) {
            const int kind = GELF_ST_TYPE(symbol.st_info);
            if (kind == STT_FUNC || kind == STT_OBJECT)
                symbols[symbol.st_value] = elf_strptr(elf, header.sh_link, symbol.st_name);
        }
    }
    return symbols;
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

    DebugInfo info;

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
    }

    void add_constant(Dwarf_Die die) {
        if (number_of(die, DW_AT_address_class) != cuda_constant_space &&
            number_of(die, DW_AT_alignment) != constant_alignment)
            return;
        Dwarf_Attribute location;
        Dwarf_Op* operations = nullptr;
        std::size_t count = 0;
        if (is_const(die) || dwarf_getlocation(dwarf_attr(&die, DW_AT_location, &location), &operations, &count) != 0 ||
            count != 1)
            return;
        const std::string symbol = symbol_of(die, operations[0].number);
        if (!symbol.starts_with("_ZZ"))
            info.constants.emplace_back(symbol, plugin::Variable{source_name(symbol), type_of(die)});
    }

    std::map<GElf_Addr, std::string> symbols_;
    const std::function<bool(const std::string&)>& wanted_;
};

}  // namespace

DebugInfo read_debug_info(std::string image, const std::function<bool(const std::string&)>& wanted) {
    elf_version(EV_CURRENT);
    const detail::Handle<Elf*, elf_end> elf(elf_memory(image.data(), image.size()));
    if (!elf) fail("the compiler's output cannot be read: {}", elf_errmsg(-1));
    const detail::Handle<Dwarf*, dwarf_end> dwarf(dwarf_begin_elf(elf.get(), DWARF_C_READ, nullptr));
    // Code with no functions has no debug information either.
    if (!dwarf) return {};
    DwarfReader reader(elf.get(), wanted);
    Dwarf_Die root;
    for (Dwarf_CU* unit = nullptr; dwarf_get_units(dwarf.get(), unit, &unit, nullptr, nullptr, &root, nullptr) == 0;)
        reader.visit(root);
    return std::move(reader.info);
}

}  // namespace easel::compile
