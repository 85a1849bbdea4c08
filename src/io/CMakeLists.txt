easel_module(io
  SOURCES exr_read.cpp exr_write.cpp ffmpeg.cpp input.cpp jpeg_read.cpp jpeg_write.cpp matrix_market_read.cpp note.cpp
    npy_read.cpp npy_write.cpp png_read.cpp png_write.cpp raw_read.cpp read.cpp table_cells.cpp table_read.cpp
    text_file.cpp unpack.cpp video_index.cpp video_reader.cpp video_writer.cpp write.cpp
  USES core
  LINKS BZip2::BZip2 JPEG::JPEG OpenEXR::OpenEXR PkgConfig::EaselExif PNG::PNG ZLIB::ZLIB)
