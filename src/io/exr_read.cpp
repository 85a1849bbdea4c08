#include <IexBaseExc.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputFile.h>
#include <ImfRgbaFile.h>
#include <ImfVersion.h>

#include <algorithm>
#include <array>

#include "core/text.h"
#include "io/decode.h"

namespace easel::io {
namespace {

constexpr Format rgba32f{Scalar::f32, 4};

class MemoryStream : public Imf::IStream {
public:
    explicit MemoryStream(std::string_view bytes) : Imf::IStream("EXR"), bytes_(bytes) {}

    /// Whether the last read passed the end. From 3.3, the library drops the message of what `read` throws.
    [[nodiscard]] bool ran_out() const { return ran_out_; }

    bool read(char* to, int size) override {
        ran_out_ = size < 0 || at_ > bytes_.size() || std::cmp_greater(size, bytes_.size() - at_);
        if (ran_out_) throw Iex::InputExc("It is cut short.");
        at_ += bytes_.copy(to, size, at_);
        return at_ < bytes_.size();
    }
    std::uint64_t tellg() override { return at_; }
    void seekg(std::uint64_t at) override { at_ = at; }

private:
    std::string_view bytes_;
    std::uint64_t at_ = 0;
    bool ran_out_ = false;
};

/// The library makes room for an attribute before reading it. Each is a name, a type, a length and a value.
void check_attribute_lengths(const Input& input) {
    std::string_view rest = std::string_view(input.bytes).substr(std::min<std::size_t>(8, input.bytes.size()));
    while (!rest.starts_with('\0')) {
        for (int word = 0; word < 2; ++word) rest.remove_prefix(std::min(rest.find('\0'), rest.size() - 1) + 1);
        std::uint32_t length = 0;
        rest.remove_prefix(rest.copy(reinterpret_cast<char*>(&length), sizeof length));
        if (length >= rest.size()) input.refuse("its EXR header is cut short");
        rest.remove_prefix(length);
    }
}

/// The first part's header alone, since opening the file allocates by the size that it claims.
Imf::Header read_header(Input& input) {
    check_attribute_lengths(input);
    MemoryStream stream(input.bytes);
    int version = 0;
    stream.seekg(4);
    stream.read(reinterpret_cast<char*>(&version), sizeof version);
    Imf::Header header;
    header.readFrom(stream, version);
    if (Imf::isMultiPart(version)) input.note("only its first part is read");
    return header;
}

/// The file's channels for red, green, blue and alpha. One that is missing reads as 0, or as 1 for alpha.
std::array<std::string, 4> choose_channels(Input& input, const Imf::ChannelList& list) {
    std::vector<std::string> names;
    for (auto channel = list.begin(); channel != list.end(); ++channel) names.emplace_back(channel.name());
    const auto has = [&](const std::string& name) { return list.findChannel(name) != nullptr; };
    if (has("R") || has("G") || has("B")) return {"R", "G", "B", "A"};
    if (has("Y")) return {"Y", "Y", "Y", "A"};
    if (names.size() == 1) return {names[0], names[0], names[0], "A"};
    for (const std::string& name : names) {
        if (!name.ends_with(".R")) continue;
        const std::string layer = name.substr(0, name.size() - 2);
        input.note("it has no plain R, G and B channels, so its layer {} is read", excerpt(layer));
        return {name, layer + ".G", layer + ".B", layer + ".A"};
    }
    input.refuse("its channels are {}; it needs R, G and B, or Y, or just one", excerpt(join(names)));
}

/// Reads `rows` rows from the one numbered `top` into `pixels`.
void read_rows(Imf::InputFile& file, const std::array<std::string, 4>& channels, int top, int rows, float* pixels) {
    const Imath::Box2i window = file.header().dataWindow();
    const std::int64_t width = std::int64_t{window.max.x} - window.min.x + 1;
    const bool grey = channels[0] == channels[1];
    Imf::FrameBuffer frame;
    for (int c = 0; c < 4; ++c) {
        if (c > 0 && channels[c] == channels[0]) continue;
        frame.insert(channels[c], Imf::Slice::Make(Imf::FLOAT, pixels + c, {window.min.x, top}, width, rows,
                                                   rgba32f.element_bytes(), 0, 1, 1, c == 3 ? 1 : 0));
    }
    file.setFrameBuffer(frame);
    file.readPixels(top, top + rows - 1);
    for (std::int64_t i = 0; grey && i < width * rows; ++i) {
        pixels[4 * i + 1] = pixels[4 * i + 2] = pixels[4 * i];
        if (channels[3] == channels[0]) pixels[4 * i + 3] = 1;
    }
}

/// Only the library's half-float interface rebuilds colours from luminance and subsampled chroma.
HostArray read_luminance_chroma(const Input& input, const Layout& layout) {
    MemoryStream stream(input.bytes);
    Imf::RgbaInputFile file(stream, 0);
    const Imath::Box2i window = file.dataWindow();
    HostArray halves({layout.extent, layout.dimensions, {Scalar::f16, 4}});
    file.setFrameBuffer(Imf::ComputeBasePointer(reinterpret_cast<Imf::Rgba*>(halves.bytes().data()), window), 1,
                        layout.extent.width);
    file.readPixels(window.min.y, window.max.y);
    return halves.converted(rgba32f);
}

HostArray read_image(Input& input, MemoryStream& stream) {
    const Imf::Header header = read_header(input);
    const Imath::Box2i& window = header.dataWindow();
    const auto side = [](std::int64_t first, std::int64_t last) {
        return static_cast<std::uint64_t>(std::max<std::int64_t>(0, last - first + 1));
    };
    const Layout layout =
        input.layout_of({side(window.min.y, window.max.y), side(window.min.x, window.max.x)}, rgba32f);
    if (window != header.displayWindow()) {
        input.note("its data window, {} from ({}, {}), is read; its display window differs", to_string(layout.extent),
                   window.min.x, window.min.y);
    }
    const std::array<std::string, 4> channels = choose_channels(input, header.channels());
    Imf::InputFile file(stream, 0);
    if (!file.isComplete())
        input.refuse("it is cut short: some of its {} pixels are missing", to_string(layout.extent));

    // Compression has no useful bound here, so the last row has to show that the claimed size is real.
    std::vector<float> last_row(std::size_t{4} * layout.extent.width);
    read_rows(file, channels, window.max.y, 1, last_row.data());

    if (channels[0] == "Y" && header.channels().findChannel("RY") != nullptr) {
        return read_luminance_chroma(input, layout);
    }
    const bool has_alpha = channels[3] != channels[0] && header.channels().findChannel(channels[3]) != nullptr;
    input.is_grey = channels[0] == channels[1] && !has_alpha;
    HostArray image(layout);
    read_rows(file, channels, window.min.y, layout.extent.height, reinterpret_cast<float*>(image.bytes().data()));
    return image;
}

}  // namespace

HostArray decode_exr(Input& input) {
    MemoryStream stream(input.bytes);
    try {
        return read_image(input, stream);
    } catch (const Error&) {
        throw;
    } catch (const std::exception& error) {
        input.refuse("it cannot be read as an EXR: {}", stream.ran_out() ? "It is cut short." : error.what());
    }
}

}  // namespace easel::io
