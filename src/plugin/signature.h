#pragma once

// What a compiler says about a plugin's code.

#include <map>
#include <memory>
#include <optional>

#include "easel/format.h"
#include "plugin/value.h"

namespace easel::plugin {

struct Type;

/// What one member of an argument holds.
enum class MemberKind : std::uint8_t {
    number,
    boolean,
    pointer,
    texture,  ///< Also a read-only OpenCL image.
    surface,  ///< Also a writable OpenCL image.
    array,    ///< A host function's `cudaArray_t`.
    sampler,
    local_memory,
};

/// A number or a handle: a whole argument, or one field or array element of it.
struct Member {
    std::string path;  ///< As in `.origin.x` or `[2]`; empty for a whole argument.
    std::size_t offset = 0;
    MemberKind kind = MemberKind::number;
    Scalar scalar = Scalar::u64;
    std::shared_ptr<const Type> pointee;
    bool writable = false;
    int dimensions = 0;  ///< An OpenCL image's; otherwise 0.

    [[nodiscard]] bool is_numeric() const { return kind == MemberKind::number || kind == MemberKind::boolean; }
    [[nodiscard]] bool is_resource() const {
        return kind == MemberKind::pointer || kind == MemberKind::texture || kind == MemberKind::surface ||
               kind == MemberKind::array;
    }
};

/// A type, flattened. It has no members if it is void or cannot be described.
struct Type {
    std::string name;
    std::size_t size_bytes = 0;
    std::vector<Member> members;

    /// The plain format of a scalar, or of two to four packed scalars of one type, whatever the struct is called.
    [[nodiscard]] std::optional<Format> vector_format() const;
};

struct Variable {
    std::string name;
    Type type;
};

/// What a function and everything it calls make use of.
struct Uses {
    unsigned thread_axes = 0;  ///< Bits 0 to 2 stand for x, y and z.
    unsigned block_axes = 0;
    bool block_size = false;  ///< It reads blockDim, or an index that is made with it.
    bool shared_memory = false;
    bool dynamic_shared_memory = false;
    bool cooperation = false;  ///< Barriers or warp operations.
    bool variables = false;    ///< Ones that outlive a launch.
    bool printing = false;
    bool float_textures = false;
    bool integer_textures = false;
    unsigned texture_dimensions = 0;  ///< Bit n: it samples textures of n dimensions; 0: of kinds we lack.
    unsigned surface_bytes = 0;       ///< The sizes of its surface reads and writes, which are powers of two, or-ed.
};

struct Function {
    std::string name;        ///< An expression that names it in the source.
    std::string parameters;  ///< Their types, which tell it from overloads.
    Where where;
    bool is_kernel = false;
    bool is_call = false;  ///< It is a host function. Of its uses only `variables` and `printing` are given.
    Type result;
    std::vector<Variable> arguments;
    Uses uses;
    /// The `__constant__` variables that it, or what it calls, reads, and that the source gives no value.
    std::vector<std::string> blank_constants;
    /// The other variables outside functions, and the static ones, that it or what it calls uses, and that start at
    /// zero.
    std::vector<std::string> blank_variables;
    /// Those that it uses of either kind, and that the source gives a value.
    std::vector<std::string> initialized_variables;
    bool changes_initialized_variables = false;
    /// What it keeps that a saved state could not hold, as the end of a sentence.
    std::string why_unsavable;
    /// Changes when its code, or code that it calls, does; not when it merely moves.
    std::string code_hash;

    [[nodiscard]] bool is_pixel() const { return !is_kernel && !is_call; }
    /// Whether it may hold values that are lost when its code is loaded again.
    [[nodiscard]] bool keeps_values() const {
        return is_call ? uses.variables : !blank_variables.empty() || changes_initialized_variables;
    }
};

/// What the source shows of who sets a `__device__`, `__managed__` or `__constant__` variable.
struct Setters {
    bool host_names_it = false;
    bool host_sets_it = false;
    bool device_function = false;
    std::vector<std::string> kernels;
};

struct Signatures {
    /// Every kernel, and each function that was asked for by name.
    std::vector<Function> functions;
    /// Those of Code::calls that exist.
    std::vector<Function> calls;
    /// The `__constant__` variables that can be set, by qualified name.
    std::vector<Variable> constants;
    /// By unqualified name.
    std::map<std::string, Setters> setters;
    /// As a function's, for host code.
    std::string why_unsavable;
    /// What was assumed to make the code compile.
    std::vector<std::string> guesses;
    /// What compiles here, and would not on a GPU.
    std::vector<std::string> warnings;
};

}  // namespace easel::plugin
