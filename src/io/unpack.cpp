#define ZLIB_CONST
#include <bzlib.h>
#include <zlib.h>

#include <algorithm>
#include <array>

#include "easel/detail/handle.h"
#include "io/decode.h"

namespace easel::io {
namespace {

enum class Step : std::uint8_t { more, end, damaged };

struct Gzip {
    using Stream = z_stream;
    static constexpr std::string_view name = "gzip";
    static bool starts(std::string_view bytes) { return bytes.starts_with("\x1F\x8B\x08"); }
    static bool open(Stream* stream) { return inflateInit2(stream, MAX_WBITS + 16) == Z_OK; }
    static void close(Stream* stream) { inflateEnd(stream); }
    static Step step(Stream* stream) {
        const int status = inflate(stream, Z_NO_FLUSH);
        if (status == Z_STREAM_END) return Step::end;
        return status == Z_OK ? Step::more : Step::damaged;
    }
};

struct Bzip2 {
    using Stream = bz_stream;
    static constexpr std::string_view name = "bzip2";
    static bool starts(std::string_view bytes) {
        return bytes.starts_with("BZh") && bytes.size() > 3 && bytes[3] >= '1' && bytes[3] <= '9';
    }
    static bool open(Stream* stream) { return BZ2_bzDecompressInit(stream, 0, 0) == BZ_OK; }
    static void close(Stream* stream) { BZ2_bzDecompressEnd(stream); }
    static Step step(Stream* stream) {
        const int status = BZ2_bzDecompress(stream);
        if (status == BZ_STREAM_END) return Step::end;
        return status == BZ_OK ? Step::more : Step::damaged;
    }
};

template <class Codec>
std::string unpacked(Input& input) {
    std::string contents;
    std::array<char, 65536> piece{};
    std::size_t used = 0;
    // Parallel compressors write several streams, one after another.
    while (Codec::starts(std::string_view(input.bytes).substr(used))) {
        typename Codec::Stream stream{};
        if (!Codec::open(&stream)) throw std::bad_alloc();
        const detail::Handle<typename Codec::Stream*, Codec::close> owner(&stream);
        for (Step step = Step::more; step != Step::end;) {
            const auto offered = static_cast<unsigned>(std::min(input.bytes.size() - used, piece.size()));
            stream.next_in = reinterpret_cast<decltype(stream.next_in)>(input.bytes.data() + used);
            stream.avail_in = offered;
            stream.next_out = reinterpret_cast<decltype(stream.next_out)>(piece.data());
            stream.avail_out = piece.size();
            step = Codec::step(&stream);
            used += offered - stream.avail_in;
            const std::size_t made = piece.size() - stream.avail_out;
            if (step == Step::damaged || (step == Step::more && offered == 0 && made == 0)) {
                input.refuse("its {} data is damaged or cut short", Codec::name);
            }
            if (made > input.options.limit_bytes - contents.size()) {
                input.refuse("it unpacks to more than the limit of {} bytes", input.options.limit_bytes);
            }
            contents.append(piece.data(), made);
        }
    }
    if (input.bytes.find_first_not_of('\0', used) != std::string::npos) {
        input.refuse("its {} data is damaged: {} other bytes follow it", Codec::name, input.bytes.size() - used);
    }
    return contents;
}

}  // namespace

bool unpack(Input& input) {
    if (Gzip::starts(input.bytes)) {
        input.bytes = unpacked<Gzip>(input);
    } else if (Bzip2::starts(input.bytes)) {
        input.bytes = unpacked<Bzip2>(input);
    } else {
        return false;
    }
    return true;
}

}  // namespace easel::io
