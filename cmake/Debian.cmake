# Has `cpack` make a .deb of everything that Install.cmake installs.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME easel)
set(CPACK_PACKAGE_CONTACT "The Kernel Easel authors" CACHE STRING "The .deb's maintainer")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "The easel program shows what a kernel draws, in a window or as files.\nThe C++ library and its CMake package are included.")

# dpkg-shlibdeps adds what the program links. It cannot see that the CPU back end runs g++, or that GLFW opens libGL.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
list(REMOVE_ITEM library_packages g++)
list(REMOVE_DUPLICATES library_packages)
list(JOIN library_packages ", " development_packages)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "g++ (>= 4:11), libgl1, ${development_packages}")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "cmake (>= 3.22), pocl-opencl-icd | opencl-icd")
if(EASEL_HAS_CUDA)
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS
    "cuda-toolkit-${CUDAToolkit_VERSION_MAJOR}-${CUDAToolkit_VERSION_MINOR} | nvidia-cuda-toolkit")
endif()
include(CPack)
