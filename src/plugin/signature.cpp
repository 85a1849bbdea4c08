#include "plugin/signature.h"

namespace easel::plugin {

std::optional<Format> Type::vector_format() const {
    if (members.empty() || members.size() > 4) return std::nullopt;
    const Scalar scalar = members[0].scalar;
    for (std::size_t i = 0; i < members.size(); ++i) {
        const Member& member = members[i];
        if (!member.is_numeric() || member.scalar != scalar || member.offset != i * easel::size_bytes(scalar))
            return std::nullopt;
    }
    return Format{scalar, static_cast<int>(members.size())};
}

}  // namespace easel::plugin
