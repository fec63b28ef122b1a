# Finds LibTorch under ICD_TORCH_ROOT and defines LibTorch::LibTorch.
#
# Torch's own TorchConfig.cmake demands a CUDA toolkit, which most users lack. Only the CPU library is linked;
# core/base/platform/nvidia.cpp loads the CUDA one from the same folder when there is a GPU.

find_path(LibTorch_INCLUDE_DIR ATen/ATen.h HINTS "${ICD_TORCH_ROOT}/include" NO_CACHE)
find_library(LibTorch_CPU_LIBRARY torch_cpu HINTS "${ICD_TORCH_ROOT}/lib" NO_CACHE)
find_library(LibTorch_C10_LIBRARY c10 HINTS "${ICD_TORCH_ROOT}/lib" NO_CACHE)

if(LibTorch_INCLUDE_DIR)
    file(GLOB version_headers "${LibTorch_INCLUDE_DIR}/torch/headeronly/version.h")
    foreach(header IN LISTS version_headers)
        file(READ "${header}" version_text)
        string(REGEX MATCH "\"([0-9]+\\.[0-9]+\\.[0-9]+)" _ "${version_text}")
        set(LibTorch_VERSION "${CMAKE_MATCH_1}")
    endforeach()
endif()

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(LibTorch
    REQUIRED_VARS LibTorch_CPU_LIBRARY LibTorch_C10_LIBRARY LibTorch_INCLUDE_DIR LibTorch_VERSION
    VERSION_VAR LibTorch_VERSION
    REASON_FAILURE_MESSAGE "Run scripts/setup, or pass -DICD_TORCH_ROOT=<folder with include/ and lib/>.")

if(LibTorch_FOUND AND NOT TARGET LibTorch::LibTorch)
    add_library(LibTorch::LibTorch INTERFACE IMPORTED)
    target_include_directories(LibTorch::LibTorch INTERFACE
        "${LibTorch_INCLUDE_DIR}" "${LibTorch_INCLUDE_DIR}/torch/csrc/api/include")
    # Those folders hold Torch's own release of fmt, which hides the system's and has no library.
    target_compile_definitions(LibTorch::LibTorch INTERFACE FMT_HEADER_ONLY)
    target_link_libraries(LibTorch::LibTorch INTERFACE "${LibTorch_CPU_LIBRARY}" "${LibTorch_C10_LIBRARY}")
    if(WIN32) # core/nn/fused/bridge.cpp limits its threads, and a DLL passes on no symbols of another.
        find_library(LibTorch_MKL_LIBRARY mkl_rt REQUIRED)
        target_link_libraries(LibTorch::LibTorch INTERFACE "${LibTorch_MKL_LIBRARY}")
    endif()
endif()
