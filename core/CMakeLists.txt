find_package(FastFloat REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(ICU REQUIRED COMPONENTS uc i18n)
find_package(ZLIB REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(uchardet REQUIRED IMPORTED_TARGET uchardet)
pkg_check_modules(zip REQUIRED IMPORTED_TARGET libzip)
find_package(EXPAT REQUIRED)
find_path(ICD_BOOST_MATH boost/math/distributions/students_t.hpp REQUIRED)

# Tables, and their files. None of it needs Torch, so a program that only reads a table starts at once.
icd_sources(table_sources base interpreting metrics platform reading table writing)
list(APPEND table_sources ${CMAKE_CURRENT_SOURCE_DIR}/export/paths.cpp ${CMAKE_CURRENT_SOURCE_DIR}/parquet/parquet.cpp
    ${CMAKE_CURRENT_SOURCE_DIR}/run/run_file_name.cpp)
add_library(icd_tables STATIC ${table_sources})
target_include_directories(icd_tables PUBLIC "${PROJECT_SOURCE_DIR}")
target_include_directories(icd_tables SYSTEM PRIVATE "${ICD_BOOST_MATH}")
target_compile_definitions(icd_tables PUBLIC ICD_VERSION="${PROJECT_VERSION}")
target_link_libraries(icd_tables
    PUBLIC Eigen3::Eigen Threads::Threads FastFloat::fast_float fmt::fmt nlohmann_json::nlohmann_json
    PRIVATE EXPAT::EXPAT ICU::i18n ICU::uc OpenSSL::Crypto PkgConfig::uchardet PkgConfig::zip ZLIB::ZLIB
        icd::csv icd::xlsxwriter ${CMAKE_DL_LIBS})

# Parquet, if there is an Arrow. Its makers' wheel has the libraries under their versioned names alone.
file(GLOB ICD_ARROW_LIBRARIES "${ICD_ARROW_ROOT}/libparquet.so.*" "${ICD_ARROW_ROOT}/libarrow.so.*"
    "${ICD_ARROW_ROOT}/lib/libparquet.so" "${ICD_ARROW_ROOT}/lib/libarrow.so")
if(ICD_ARROW_ROOT AND ICD_ARROW_LIBRARIES)
    add_library(icd-parquet MODULE parquet/arrow_module.cpp)
    set_target_properties(icd-parquet PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${ICD_COMPANIONS}" CXX_VISIBILITY_PRESET hidden)
    target_include_directories(icd-parquet PRIVATE "${PROJECT_SOURCE_DIR}")
    target_include_directories(icd-parquet SYSTEM PRIVATE "${ICD_ARROW_ROOT}/include")
    target_link_libraries(icd-parquet PRIVATE ${ICD_ARROW_LIBRARIES})
    add_dependencies(icd_tables icd-parquet)
endif()

include(tensors.cmake)

file(GLOB_RECURSE weight_files CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/resources" ../resources/*.ckpt)
list(TRANSFORM weight_files PREPEND "${PROJECT_SOURCE_DIR}/resources/" OUTPUT_VARIABLE weight_paths)
list(JOIN weight_files "," weight_list)
add_custom_command(OUTPUT built_in_files.cpp
    COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${PROJECT_SOURCE_DIR}/resources" -DFILES=${weight_list} -DOUT=built_in_files.cpp
        -P "${PROJECT_SOURCE_DIR}/cmake/embed.cmake"
    DEPENDS ${weight_paths} ../cmake/embed.cmake VERBATIM)
set_source_files_properties("${CMAKE_CURRENT_BINARY_DIR}/built_in_files.cpp" PROPERTIES
    SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -Wno-overlength-strings)

# The rest of the engine, and exports on top of it. None of it needs Qt.
icd_sources(engine_sources catalogue encoding examples explain export geometry learners run)
list(REMOVE_ITEM engine_sources ${tensor_sources} ${table_sources})
add_library(icd_engine STATIC ${engine_sources} ${primitive_objects} "${CMAKE_CURRENT_BINARY_DIR}/built_in_files.cpp")
target_link_libraries(icd_engine PUBLIC icd_tensors icd_tables PRIVATE ZLIB::ZLIB)

# ONNX, which only the command line writes.
if(ICD_DESKTOP)
    icd_sources(onnx_sources onnx)
    add_library(icd_onnx STATIC ${onnx_sources})
    target_link_libraries(icd_onnx PUBLIC icd_engine PRIVATE icd::protozero LibTorch::LibTorch)
endif()
