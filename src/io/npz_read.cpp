#include "core/text.h"
#include "io/decode.h"
#include "io/npz.h"
#include "io/zip_archive.h"

namespace easel::io {
namespace {

std::string only_array(const Input& input, const ZipArchive& archive) {
    std::vector<std::string> names = array_names(archive);
    if (names.size() == 1) return names[0];
    if (names.empty())
        input.refuse(
            "it is a ZIP archive with no .npy file in it; unpack it, or if it is .xlsx, save one sheet as CSV");
    constexpr std::size_t most_listed = 40;
    const std::size_t count = names.size();
    names.resize(std::min(count, most_listed));
    input.refuse("it holds {} arrays: {}{}; name one, as in {}:{}", count, join(names),
                 count > most_listed ? ", ..." : "", input.name, names[0]);
}

}  // namespace

HostArray decode_npz(Input& input, const ZipArchive& archive, const std::string& name) {
    const std::string chosen = name.empty() ? only_array(input, archive) : name;
    const std::string member = member_of(archive, chosen);
    Input array{.name = archive.name() + ":" + chosen, .options = input.options};
    const std::uint64_t size = archive.size_bytes(member);
    if (size > input.options.limit_bytes)
        array.refuse("it unpacks to {} bytes; the limit is {}", size, input.options.limit_bytes);
    array.bytes.resize(size);
    archive.read_rest(member, 0, std::as_writable_bytes(std::span(array.bytes)));
    HostArray values = decode_npy(array);
    input.notes = std::move(array.notes);
    return values;
}

}  // namespace easel::io
