easel_module(io
  SOURCES bmp_tga_read.cpp channels.cpp data_name.cpp exr_read.cpp exr_write.cpp ffmpeg.cpp input.cpp jpeg_read.cpp
    jpeg_write.cpp matrix_market_read.cpp netpbm_read.cpp note.cpp npy_read.cpp npy_write.cpp npz.cpp npz_read.cpp
    nrrd_axes.cpp nrrd_header.cpp nrrd_read.cpp orientation.cpp png_read.cpp png_write.cpp raw_read.cpp read.cpp
    stack_read.cpp stb.cpp table_cells.cpp table_read.cpp text_file.cpp tiff_file.cpp tiff_page.cpp tiff_read.cpp
    tiff_scale.cpp unpack.cpp video_index.cpp video_reader.cpp video_writer.cpp webp_read.cpp write.cpp zip_archive.cpp
  USES core
  LINKS BZip2::BZip2 JPEG::JPEG OpenEXR::OpenEXR PkgConfig::EaselExif PkgConfig::EaselTiff PkgConfig::EaselWebp
    PkgConfig::EaselZip PNG::PNG ZLIB::ZLIB)

# stb_image is compiled in, so users of the library do not need it. It defines functions that nothing here calls.
set_source_files_properties(stb.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -Wno-unused-function)
target_include_directories(easel_io SYSTEM PRIVATE ${EASEL_STB_INCLUDE_DIR})
