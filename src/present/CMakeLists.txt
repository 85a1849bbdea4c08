easel_module(present
  SOURCES presenter.cpp route.cpp
  CUDA_SOURCES cuda_routes.cpp
  USES gl interop)
