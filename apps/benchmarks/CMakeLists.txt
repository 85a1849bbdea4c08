add_executable(easel-benchmarks classic_loop.cu main.cpp)
easel_configure(easel-benchmarks)
target_link_libraries(easel-benchmarks PRIVATE easel_studio)
easel_embed(easel-benchmarks benchmark_files apps/benchmarks/plugins/*)
