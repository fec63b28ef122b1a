# One target for each folder, from the bottom up. Each links only to those that come before it here.
find_package(FastFloat REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(ICU REQUIRED COMPONENTS uc i18n)
find_package(ZLIB REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(zip REQUIRED IMPORTED_TARGET libzip)
find_package(EXPAT REQUIRED)
find_path(ICD_BOOST_MATH boost/math/distributions/students_t.hpp REQUIRED)

icd_add_folder(base)
target_include_directories(icd_base PUBLIC "${PROJECT_SOURCE_DIR}")
target_include_directories(icd_base SYSTEM PRIVATE "${ICD_BOOST_MATH}")
target_compile_definitions(icd_base PUBLIC ICD_VERSION="${PROJECT_VERSION}")
target_link_libraries(icd_base PUBLIC Eigen3::Eigen Threads::Threads fmt::fmt nlohmann_json::nlohmann_json
    PRIVATE OpenSSL::Crypto ${CMAKE_DL_LIBS})

icd_add_folder(data EXCEPT "/arrow_module.cpp$" APART "/(encoding|examples)/")
target_link_libraries(icd_data PUBLIC icd_base FastFloat::fast_float
    PRIVATE EXPAT::EXPAT ICU::i18n ICU::uc PkgConfig::zip ZLIB::ZLIB icd::csv icd::uchardet icd::xlsxwriter)

# Parquet is a plug-in, if there is an Arrow. Its makers' wheel has the libraries under their versioned names alone.
set(linkable_prefix "${CMAKE_SHARED_LIBRARY_PREFIX}")
set(linkable_suffix "${CMAKE_SHARED_LIBRARY_SUFFIX}")
if(WIN32)
    set(linkable_suffix .lib)
endif()
file(GLOB ICD_ARROW_LIBRARIES "${ICD_ARROW_ROOT}/libparquet.so.*" "${ICD_ARROW_ROOT}/libarrow.so.*"
    "${ICD_ARROW_ROOT}/lib/${linkable_prefix}parquet${linkable_suffix}" "${ICD_ARROW_ROOT}/lib/${linkable_prefix}arrow${linkable_suffix}")
if(ICD_ARROW_ROOT AND ICD_ARROW_LIBRARIES)
    add_library(icd-parquet MODULE data/parquet/arrow_module.cpp)
    set_target_properties(icd-parquet PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${ICD_PLUGINS}" CXX_VISIBILITY_PRESET hidden
        PREFIX lib WINDOWS_EXPORT_ALL_SYMBOLS ON)
    target_include_directories(icd-parquet PRIVATE "${PROJECT_SOURCE_DIR}")
    target_include_directories(icd-parquet SYSTEM PRIVATE "${ICD_ARROW_ROOT}/include")
    target_link_libraries(icd-parquet PRIVATE fmt::fmt ${ICD_ARROW_LIBRARIES})
    add_dependencies(icd_data icd-parquet)
endif()

include(simd/primitives.cmake)
icd_add_folder(simd EXCEPT "/primitives.cpp$")
target_sources(icd_simd PRIVATE ${primitive_objects})
target_compile_options(icd_simd PRIVATE ${unguided})
target_link_libraries(icd_simd PUBLIC icd_base)

icd_add_folder(serving)
target_link_libraries(icd_serving PUBLIC icd_data icd_simd)

include(nn/catalogue/built_in_files.cmake)
icd_add_folder(nn APART "/fused/")
target_sources(icd_nn PRIVATE "${built_in_files}")
target_link_libraries(icd_nn PUBLIC icd_simd PRIVATE LibTorch::LibTorch)

icd_add_folder(learners)
target_link_libraries(icd_learners PUBLIC icd_nn PRIVATE LibTorch::LibTorch)

icd_add_folder(distill)
target_link_libraries(icd_distill PUBLIC icd_learners PRIVATE LibTorch::LibTorch)

icd_add_folder(pipeline APART "/(onnx|sql)/")
target_link_libraries(icd_pipeline PUBLIC icd_distill icd_serving PRIVATE LibTorch::LibTorch ZLIB::ZLIB icd::protozero)

icd_add_folder(findings)
target_link_libraries(icd_findings PUBLIC icd_pipeline)

if(NOT ICD_PROGRAMS)
    return()
endif()

find_library(ICD_XGBOOST_LIBRARY xgboost REQUIRED) # Its CMake package would pass an OpenMP flag on to Eigen.
icd_add_folder(compare)
target_link_libraries(icd_compare PUBLIC icd_pipeline PRIVATE "${ICD_XGBOOST_LIBRARY}")

find_package(CURL 7.85 REQUIRED)
icd_add_folder(user_data)
target_link_libraries(icd_user_data PUBLIC icd_pipeline PRIVATE CURL::libcurl)

if(NOT ICD_DESKTOP)
    return()
endif()

icd_add_folder(desktop APART "/lessons/models/") # Qt's `slots` macro breaks Torch's headers.
set_target_properties(icd_desktop PROPERTIES AUTOMOC ON)
target_link_libraries(icd_desktop PUBLIC icd_compare icd_findings icd_user_data Qt6::Core PRIVATE LibTorch::LibTorch icd::md4c)
file(GLOB lesson_texts CONFIGURE_DEPENDS ../resources/lessons/*.md ../resources/glossary.md)
qt_add_resources(icd_desktop lesson_texts PREFIX "/" BASE ../resources FILES ${lesson_texts})
