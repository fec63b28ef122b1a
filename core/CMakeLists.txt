# The engine: everything that needs Torch, and no Qt.
add_library(icd_engine STATIC
    distill/distiller.cpp
    distill/recipe.cpp
    distill/settling.cpp
    distill/speed.cpp
    metrics/metrics.cpp
    metrics/relevance.cpp
    model/architectures.cpp
    model/checkpoint.cpp
    model/checkpoint_reader.cpp
    model/column_statistics.cpp
    model/context_gradient.cpp
    model/device.cpp
    model/mini.cpp
    model/model.cpp
    model/network.cpp
    model/pickle.cpp
    model/tabpfn_v1.cpp
    model/tabpfn_v2.cpp
    pretrain/pretrain.cpp
    pretrain/prior.cpp
    pretrain/weight_optimiser.cpp)
target_include_directories(icd_engine PUBLIC "${PROJECT_SOURCE_DIR}")
target_compile_definitions(icd_engine PUBLIC ICD_VERSION="${PROJECT_VERSION}")
target_link_libraries(icd_engine PUBLIC Eigen3::Eigen Threads::Threads PRIVATE LibTorch::LibTorch ${CMAKE_DL_LIBS})
target_precompile_headers(icd_engine PRIVATE <ATen/ATen.h> <Eigen/Core>)

if(ICD_ENGINE_ONLY)
    return()
endif()

find_package(ZLIB REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(uchardet REQUIRED IMPORTED_TARGET uchardet)
find_library(ICD_CSV_LIBRARY csv REQUIRED)

# The rest of core/: everything that needs Qt, and no Torch header.
add_library(icd_core STATIC
    catalogue/catalogue.cpp
    catalogue/model_download.cpp
    catalogue/model_download.h
    geometry/contour.cpp
    geometry/decision_map.cpp
    geometry/distribution.cpp
    geometry/neighbours.cpp
    geometry/plane.cpp
    run/export.cpp
    run/history.cpp
    run/prediction.cpp
    run/recovery.cpp
    run/run.cpp
    run/run_check.cpp
    run/run_file.cpp
    run/side_file.cpp
    session/analysis.cpp
    session/background_job.cpp
    session/background_job.h
    session/edits.cpp
    session/import.cpp
    session/observer.cpp
    session/session.cpp
    session/session.h
    session/stills.cpp
    session/sweep.cpp
    session/trails.cpp
    session/workbench.cpp
    table/categories.cpp
    table/column_builder.cpp
    table/csv_writer.cpp
    table/dataset.cpp
    table/dates.cpp
    table/encoding.cpp
    table/examples.cpp
    table/files.cpp
    table/interpret.cpp
    table/layout.cpp
    table/numbers.cpp
    table/painting.cpp
    table/quantities.cpp
    table/record_reader.cpp
    table/role_guess.cpp
    table/separator_guess.cpp
    table/sheet.cpp
    table/sheet_encoder.cpp
    table/sheet_reader.cpp
    table/table.cpp
    table/text_source.cpp
    table/words.cpp)
set_target_properties(icd_core PROPERTIES AUTOMOC ON)
target_link_libraries(icd_core
    PUBLIC icd_engine Qt6::Core Qt6::Network
    PRIVATE PkgConfig::uchardet ZLIB::ZLIB "${ICD_CSV_LIBRARY}")
target_precompile_headers(icd_core PRIVATE <Eigen/Core> <QObject> <QString> <filesystem> <map> <memory>)
qt_add_resources(icd_core built_in_models PREFIX "/" BASE ../resources OPTIONS --no-compress FILES ../resources/mini.ckpt)
