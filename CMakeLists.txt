cmake_minimum_required(VERSION 3.22)
project(IcdExplorer VERSION 2.0.0 LANGUAGES CXX)

option(ICD_ENGINE_ONLY "Build only libicd and icd, which need no Qt" OFF)
option(ICD_GPU_CHECK_ONLY "Build only the program of scripts/check-gpu, which needs just LibTorch and Eigen" OFF)
option(ICD_BUILD_TESTS "Build the tests" ON)
option(ICD_PYTHON "Build the Python package, for the interpreter in Python_EXECUTABLE" OFF)
option(ICD_FETCH "Download and compile the small libraries that conda-forge lacks" OFF)
option(ICD_FUZZ "Build the libFuzzer target; see the fuzz preset" OFF)
option(ICD_WARNINGS_AS_ERRORS "Stop at any compiler warning" OFF)
if(SKBUILD) # pip: the package will share the process with this interpreter's Torch.
    execute_process(COMMAND "${Python_EXECUTABLE}" -c "import importlib.util as u; print(u.find_spec('torch').origin)"
        OUTPUT_VARIABLE torch_module OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
    cmake_path(GET torch_module PARENT_PATH torch_folder)
    set(ICD_TORCH_ROOT "${torch_folder}" CACHE PATH "" FORCE)
endif()
file(GLOB downloads "$ENV{XDG_CACHE_HOME}/icd-explorer/torch-*/torch" "$ENV{HOME}/.cache/icd-explorer/torch-*/torch")
list(POP_BACK downloads download)
set(ICD_TORCH_ROOT "${download}" CACHE PATH "A LibTorch folder, with include/ and lib/. The default is scripts/setup's")
file(GLOB downloads "$ENV{XDG_CACHE_HOME}/icd-explorer/pyarrow-*/pyarrow" "$ENV{HOME}/.cache/icd-explorer/pyarrow-*/pyarrow")
list(POP_BACK downloads download)
set(ICD_ARROW_ROOT "${download}" CACHE PATH "The pyarrow folder of Arrow's wheel, for Parquet. Empty builds without it")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(ICD_PLUGINS "${PROJECT_BINARY_DIR}/lib/icd-explorer") # As core/base/platform/plugins.h finds them.
list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(GNUInstallDirs)

include(cmake/folders.cmake)

add_compile_options(-Wall -Wextra -Wpedantic $<$<CXX_COMPILER_ID:GNU>:-Wshadow=local>
    $<$<BOOL:${ICD_WARNINGS_AS_ERRORS}>:-Werror>)
add_compile_options($<$<CONFIG:>:-O2>) # A project that fetches this one may have no build type.

if(APPLE AND DEFINED ENV{CONDA_PREFIX}) # Its libc++ can parse a double, which the system's cannot before macOS 26.
    add_compile_definitions(_LIBCPP_DISABLE_AVAILABILITY)
endif()
if(WIN32) # With Clang, which has both GCC's vector types and the ABI of LibTorch's MSVC.
    add_compile_definitions(NOMINMAX WIN32_LEAN_AND_MEAN _CRT_SECURE_NO_WARNINGS)
    add_link_options(--rtlib=compiler-rt) # For __builtin_cpu_supports.
endif()

find_package(Threads REQUIRED)
find_package(LibTorch 2.11 REQUIRED)
if(ICD_GPU_CHECK_ONLY)
    include(tests/gpu/alone.cmake)
    return()
endif()
find_package(Eigen3 REQUIRED NO_MODULE) # 3.4 or 5, which no one request covers.
if(PROJECT_IS_TOP_LEVEL AND NOT SKBUILD) # pip, or another project, wants none.
    set(ICD_PROGRAMS ON)
endif()
if(ICD_PROGRAMS AND NOT ICD_ENGINE_ONLY)
    set(ICD_DESKTOP ON)
    find_package(Qt6 6.4 REQUIRED COMPONENTS Core Network Widgets PrintSupport Svg Test)
endif()
include(cmake/small_libraries.cmake)

add_subdirectory(core)
add_subdirectory(library)
if(ICD_PYTHON)
    add_subdirectory(python)
endif()
if(NOT ICD_PROGRAMS)
    return()
endif()

if(ICD_DESKTOP)
    add_subdirectory(widgets)
endif()
add_subdirectory(app)
if(ICD_DESKTOP AND CMAKE_SYSTEM_NAME STREQUAL "Linux") # Elsewhere the programs run from where they are built.
    add_subdirectory(packaging)
endif()
if(ICD_BUILD_TESTS AND CMAKE_SYSTEM_NAME STREQUAL "Linux") # They use its limits, locales and loader.
    enable_testing()
    add_subdirectory(tests)
endif()
