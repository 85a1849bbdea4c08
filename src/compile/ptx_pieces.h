#pragma once

#include <string>
#include <vector>

namespace easel::compile {

/// Cuts the kernels of a PTX module, and all that they need, into modules that can be assembled apart and linked.
/// Debug information is left out, and a function's name decides its piece, so an edit changes the text of few pieces.
///
/// There are no pieces if the text has a form that is not known here, or has recursion or calls through pointers.
/// Those run on a stack of fixed size, which unoptimized code could overflow.
[[nodiscard]] std::vector<std::string> cut_ptx(std::string_view ptx);

}  // namespace easel::compile
