#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>
#include <ImfStringAttribute.h>

#include <array>

#include "core/fail.h"
#include "io/encode.h"
#include "io/note.h"

namespace easel::io {
namespace {

std::string encode_as(Imf::PixelType type, const ArrayView& array, std::string_view note) {
    const auto& [extent, dimensions, format] = array.layout;
    Imf::Header header(extent.width, extent.height);
    header.compression() = Imf::ZIP_COMPRESSION;
    if (!note.empty()) header.insert(std::string(note_key), Imf::StringAttribute(std::string(note)));
    Imf::FrameBuffer frame;
    for (int c = 0; c < format.channels; ++c) {
        const char* name = format.channels == 1 ? "Y" : std::array{"R", "G", "B", "A"}[c];
        header.channels().insert(name, Imf::Channel(type));
        frame.insert(name, Imf::Slice::Make(type, &array.bytes[c * size_bytes(format.scalar)], header.dataWindow(),
                                            format.element_bytes(), array.layout.pitch_bytes()));
    }
    Imf::StdOSStream stream;
    {
        // The file is complete once this is destroyed.
        Imf::OutputFile file(stream, header, 0);
        file.setFrameBuffer(frame);
        file.writePixels(extent.height);
    }
    return stream.str();
}

}  // namespace

std::string encode_exr(ArrayView array, std::string_view note) {
    check_fits(FileType::exr, array.layout);
    const Format format = array.layout.format;
    try {
        switch (format.scalar) {
            case Scalar::f16: return encode_as(Imf::HALF, array, note);
            case Scalar::f32: return encode_as(Imf::FLOAT, array, note);
            case Scalar::u32: return encode_as(Imf::UINT, array, note);
            default: return encode_as(Imf::FLOAT, array.copy().converted({Scalar::f32, format.channels}), note);
        }
    } catch (const Iex::BaseExc& error) {
        fail("cannot encode an EXR: {}", error.what());
    }
}

}  // namespace easel::io
