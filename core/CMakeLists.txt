# The engine: everything that needs Torch, and no Qt.
add_library(icd_engine STATIC
    model/checkpoint.cpp model/column_statistics.cpp model/device.cpp model/mini.cpp model/network.cpp model/tabpfn_v1.cpp
    pretrain/pretrain.cpp pretrain/prior.cpp pretrain/weight_optimiser.cpp)
target_include_directories(icd_engine PUBLIC "${PROJECT_SOURCE_DIR}")
target_compile_definitions(icd_engine PUBLIC ICD_VERSION="${PROJECT_VERSION}")
target_link_libraries(icd_engine PUBLIC Eigen3::Eigen Threads::Threads PRIVATE LibTorch::LibTorch ${CMAKE_DL_LIBS})
target_precompile_headers(icd_engine PRIVATE <ATen/ATen.h> <Eigen/Core>)
