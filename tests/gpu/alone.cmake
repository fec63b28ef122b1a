# icd-gpu-check, for a machine that has PyTorch and none of the libraries for files. Eigen may be just its headers.
find_path(ICD_EIGEN Eigen/Core PATH_SUFFIXES eigen3 REQUIRED)
add_library(Eigen3::Eigen INTERFACE IMPORTED)
target_include_directories(Eigen3::Eigen INTERFACE "${ICD_EIGEN}")

include(core/tensors.cmake)
list(FILTER tensor_sources EXCLUDE REGEX "/(neural|lessons)/")
set_target_properties(icd_tensors PROPERTIES SOURCES "${tensor_sources}")
target_precompile_headers(icd_tensors PRIVATE <ATen/ATen.h> <Eigen/Core>)

file(GLOB learners core/learners/*.cpp)
add_library(icd_plain STATIC ${learners} ${primitive_objects} core/base/note.cpp core/base/text.cpp core/metrics/metrics.cpp
    core/metrics/prediction_intervals.cpp core/platform/nvidia.cpp core/platform/process.cpp)
target_include_directories(icd_plain PRIVATE "${PROJECT_SOURCE_DIR}")
target_include_directories(icd_plain SYSTEM PRIVATE "${LibTorch_INCLUDE_DIR}") # It has a copy of fmt.
target_compile_definitions(icd_plain PRIVATE FMT_HEADER_ONLY)
target_link_libraries(icd_plain PRIVATE Eigen3::Eigen ${CMAKE_DL_LIBS})

icd_sources(check_sources tests/gpu)
add_executable(icd-gpu-check ${check_sources})
target_link_libraries(icd-gpu-check PRIVATE icd_tensors icd_plain LibTorch::LibTorch)
