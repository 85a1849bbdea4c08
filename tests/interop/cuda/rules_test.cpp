// What the typed textures and the matrix decide before they touch a GPU.
#include <Eigen/Core>

#include "cu/texture.h"
#include "easel/matrix.h"
#include "interop/texture_resource.h"
#include "support.h"

namespace easel {
namespace {

using detail::pack_rows;

TEST(CheckCuda, TheWatchdogGetsAdvice) {
    EXPECT_FAILS_WITH("Split the work", check_cuda(cudaErrorLaunchTimeout, "cudaStreamSynchronize"));
}

TEST(HostMatrix, EitherOrderAndAnyStrideGiveTheSameRows) {
    const std::vector<int> rows{1, 2, 3, 4, 5, 6};
    const std::vector<int> padded_rows{1, 2, 3, 0, 4, 5, 6};
    const std::vector<int> padded_columns{1, 4, 0, 2, 5, 0, 3, 6};
    EXPECT_EQ(pack_rows<int>(StridedMatrix(rows, {2, 3})), rows);
    EXPECT_EQ(pack_rows<int>(StridedMatrix(padded_rows, {2, 3, Order::row_major, 4})), rows);
    EXPECT_EQ(pack_rows<int>(StridedMatrix(padded_columns, {2, 3, Order::column_major, 3})), rows);
    EXPECT_EQ(pack_rows<int>(StridedMatrix(rows, {3, 2, Order::column_major})), (std::vector{1, 4, 2, 5, 3, 6}));
}

TEST(HostMatrix, EigenMatricesAndExpressionsKeepEveryBit) {
    Eigen::MatrixXd m(2, 2);
    m << 0.1, 5e-324, -1.7e308, 1 + 0x1p-52;
    EXPECT_EQ(pack_rows<double>(m), (std::vector{0.1, 5e-324, -1.7e308, 1 + 0x1p-52}));
    EXPECT_EQ(pack_rows<double>(m.transpose().row(0)), (std::vector{0.1, -1.7e308}));
}

TEST(HostMatrix, ALayoutThatDoesNotFitItsMemoryIsRefused) {
    const std::vector<float> six(6);
    EXPECT_FAILS_WITH("takes 7 elements, but there are 6", StridedMatrix(six, {2, 3, Order::row_major, 4}));
    EXPECT_FAILS_WITH("stride of 2: it takes 3 or more", StridedMatrix(six, {3, 2, Order::column_major, 2}));
    EXPECT_FAILS_WITH("0 or more", StridedMatrix(six, {-1, 2}));
}

TEST(Matrix, AnEmptyOneNeedsNoDeviceAndImpossibleOnesAreRefused) {
    Matrix<double> matrix(Eigen::MatrixXd(0, 0));
    EXPECT_TRUE(matrix.empty());
    EXPECT_EQ(matrix.view().rows(), 0);
    EXPECT_FAILS_WITH("-1 rows", Matrix<int>(-1, 2));
    EXPECT_FAILS_WITH("2x2 rgba8 is not a matrix", matrix.assign(HostArray({{2, 2}, 2, rgba8}), nullptr));
}

TEST(TextureRules, TheLastRowOfPitchedMemoryNeedsNoPadding) {
    const Layout volume{{2, 2, 2}, 3, format_of<float>};
    EXPECT_NO_THROW(cu::require_room(volume, 11, 12));
    EXPECT_FAILS_WITH("10 elements is too short for a texture of 2x2x2 r32f", cu::require_room(volume, 10, 12));
    EXPECT_FAILS_WITH("too short", cu::require_room(volume, 7, 0));
    EXPECT_FAILS_WITH("too short", cu::require_room(volume, 8, SIZE_MAX));
    EXPECT_FAILS_WITH("no memory is that large", DeviceBuffer<float4>(SIZE_MAX / 16 + 2));
}

TEST(TextureRules, AnArrayMustHaveTheTexturesExtentAndType) {
    const HostArray photo({{3, 2}, 2, rgba8});
    EXPECT_NO_THROW(detail::require_match(photo, {{3, 2}, 2, format_of<uchar4>}));
    EXPECT_FAILS_WITH("2x3 rgba8 cannot be filled from an array of 3x2",
                      detail::require_match(photo, {{2, 3}, 2, rgba8}));
    EXPECT_FAILS_WITH("convert it", detail::require_match(photo, {{3, 2}, 2, format_of<float>}));
}

TEST(TextureRules, OnlyFloatsAndSmallIntegersAreFiltered) {
    EXPECT_NO_THROW(cu::require_typed_sampling(format_of<short2>, {Filter::linear}));
    EXPECT_FAILS_WITH("rg32i cannot be filtered", cu::require_typed_sampling(format_of<int2>, {Filter::linear}));
}

TEST(TextureRules, ABorrowedTextureMustHaveTheDimensionsAndType) {
    const gl::TextureRef found{7, 0, {{4, 2}, 2, Format::parse("rgb16f")}};
    EXPECT_NO_THROW(interop::require_borrowable(found, {{}, 2, format_of<Half4>}));
    EXPECT_FAILS_WITH("borrow it as 2D", interop::require_borrowable(found, {{}, 1, format_of<Half4>}));
    EXPECT_FAILS_WITH("texture 7 is rgb16f, but the element type is rgba16",
                      interop::require_borrowable(found, {{}, 2, format_of<ushort4>}));
}

}  // namespace
}  // namespace easel
