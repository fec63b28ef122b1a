cmake_minimum_required(VERSION 3.22)
project(IcdExplorer VERSION 0.1.0 LANGUAGES CXX)

option(ICD_ENGINE_ONLY "Build only the engine and icd-engine, which need nothing but LibTorch and Eigen" OFF)
option(ICD_BUILD_TESTS "Build the tests" ON)
option(ICD_WARNINGS_AS_ERRORS "Stop at any compiler warning" OFF)
set(ICD_TORCH_ROOT "" CACHE PATH "A LibTorch folder, with include/ and lib/")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(GNUInstallDirs)

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow=local $<$<BOOL:${ICD_WARNINGS_AS_ERRORS}>:-Werror>)

find_package(Threads REQUIRED)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(LibTorch 2.11 REQUIRED)
if(NOT ICD_ENGINE_ONLY)
    find_package(Qt6 6.4 REQUIRED COMPONENTS Core Network Widgets PrintSupport Svg Test)
endif()

add_subdirectory(core)
add_subdirectory(app)
