easel_module(present
  SOURCES host_points.cpp presenter.cpp route.cpp
  CUDA_SOURCES cuda_routes.cpp
  USES gl interop)
