add_executable(easel-opencl main.cpp)
easel_configure(easel-opencl)
target_link_libraries(easel-opencl PRIVATE Easel::Easel)
easel_embed(easel-opencl kernel_files apps/opencl/*.cl)
