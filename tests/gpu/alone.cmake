# icd-gpu-check, for a machine that has PyTorch and none of the libraries for files. Eigen may be just its headers.
find_path(ICD_EIGEN Eigen/Core PATH_SUFFIXES eigen3 REQUIRED)
add_library(Eigen3::Eigen INTERFACE IMPORTED)
target_include_directories(Eigen3::Eigen INTERFACE "${ICD_EIGEN}")

include(core/nn/fused/primitives.cmake)
icd_sources(sources core/distill core/learners core/nn tests/gpu)
list(FILTER sources EXCLUDE REGEX "/(catalogue/|neural/|primitives.cpp$)")
add_executable(icd-gpu-check ${sources} ${primitive_objects} core/base/context.cpp core/base/folds.cpp core/base/labels.cpp core/base/rows.cpp
    core/base/note.cpp core/base/text.cpp
    core/base/metrics/metrics.cpp core/base/metrics/prediction_intervals.cpp core/base/metrics/scores.cpp
    core/base/platform/nvidia.cpp core/base/platform/process.cpp)
target_include_directories(icd-gpu-check PRIVATE "${PROJECT_SOURCE_DIR}")
target_compile_definitions(icd-gpu-check PRIVATE ICD_VERSION="${PROJECT_VERSION}")
target_precompile_headers(icd-gpu-check PRIVATE <ATen/ATen.h> <Eigen/Core>)
target_link_libraries(icd-gpu-check PRIVATE Eigen3::Eigen LibTorch::LibTorch Threads::Threads ${CMAKE_DL_LIBS})
