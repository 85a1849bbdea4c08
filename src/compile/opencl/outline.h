#pragma once

// What drivers do not report about a program: where its functions are, what they call, and what its types' names mean.

#include <map>

#include "compile/tokens.h"
#include "plugin/signature.h"

namespace easel::compile::opencl {

/// A type with its typedefs resolved.
struct CType {
    /// How the code names it, without qualifiers, stars or array bounds.
    std::string spelling;
    /// A built-in's usual name, or a key of Outline::records.
    std::string base;
    int pointers = 0;
    /// The pointer is part of what `spelling` names.
    bool spelled_as_pointer = false;
    int array_rank = 0;
    bool is_read_only = false;
    bool is_local = false;
    bool is_writable_image = false;
};

struct Declarator {
    std::string name;
    CType type;
};

struct Definition {
    Token name;
    CType result;
    std::vector<Declarator> parameters;
    std::vector<Tokens> parameter_tokens;
    Tokens body;
};

class Outline {
public:
    /// `code` has been preprocessed.
    explicit Outline(TokenSpan code);

    /// Null if the code does not define it.
    [[nodiscard]] const Definition* function(const std::string& name) const;
    /// The fields of a struct, and none for a union or a struct whose fields cannot be named. Null for other types.
    [[nodiscard]] const std::vector<Declarator>* record(const std::string& base) const;

    /// Fills in the uses and the code hash, from all that the function reaches.
    void describe(plugin::Function& function) const;
    /// f32, i32 or u32, as an image parameter is read or written with the f, i or ui calls.
    [[nodiscard]] std::optional<Scalar> image_numbers(const Definition& function, std::size_t parameter,
                                                      int depth = 0) const;

private:
    void add(TokenSpan declaration);
    CType take_specifiers(TokenSpan& tokens);
    std::size_t take_record(TokenSpan tokens, std::size_t at, CType& type);
    std::vector<Declarator> declarators(TokenSpan tokens);

    std::vector<Tokens> declarations_;
    std::multimap<std::string, std::size_t> declared_;
    std::map<std::string, Definition> functions_;
    std::map<std::string, CType> typedefs_;
    std::map<std::string, std::vector<Declarator>> records_;
    int unnamed_records_ = 0;
};

}  // namespace easel::compile::opencl
