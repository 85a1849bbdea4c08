easel_module(io
  SOURCES exr_read.cpp input.cpp jpeg_read.cpp jpeg_write.cpp matrix_market_read.cpp npy_read.cpp
    npy_write.cpp png_read.cpp png_write.cpp raw_read.cpp read.cpp table_cells.cpp table_read.cpp
    text_file.cpp unpack.cpp write.cpp
  USES core
  LINKS BZip2::BZip2 JPEG::JPEG OpenEXR::OpenEXR PkgConfig::EaselExif PNG::PNG ZLIB::ZLIB)
