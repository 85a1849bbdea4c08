// libFuzzer's entry points. Its last argument is the corpus, which is given the seeds.
#include "fuzz/subject.h"

namespace {

easel::tests::FuzzSubject& subject() {
    static easel::tests::FuzzSubject instance;
    return instance;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-non-const-parameter): libFuzzer declares them.
extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
    const easel::fs::path corpus = (*arguments)[*count - 1];
    if (!easel::fs::is_directory(corpus)) return 0;
    for (int number = 0; const std::string& seed : subject().seeds())
        easel::write_file(corpus / fmt::format("seed-{}", number++), seed);
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    subject().feed({reinterpret_cast<const char*>(data), size});
    return 0;
}
// NOLINTEND(readability-identifier-naming, readability-non-const-parameter)
