# The engine: everything that needs Torch, and no Qt.
add_library(icd_engine STATIC
    distill/batches.cpp
    distill/distiller.cpp
    distill/optimiser.cpp
    distill/recipe.cpp
    distill/schedule.cpp
    distill/settling.cpp
    distill/speed.cpp
    distill/start.cpp
    learners/neural/mlp.cpp
    learners/neural/saint.cpp
    learners/neural/tabnet.cpp
    learners/neural/training.cpp
    learners/neural/vime.cpp
    learners/neural/weights.cpp
    lessons/models/classical_distiller.cpp
    lessons/models/inspection.cpp
    lessons/models/toy_language.cpp
    metrics/metrics.cpp
    metrics/relevance.cpp
    tensors/allocation.cpp
    architectures/registry.cpp
    weights/checkpoint.cpp
    weights/checkpoint_reader.cpp
    architectures/tabpfn/column_statistics.cpp
    model/context_gradient.cpp
    tensors/device.cpp
    fused/bridge.cpp
    fused/class_mixer.cpp
    fused/distance_attention.cpp
    fused/encoder_layer.cpp
    fused/path.cpp
    fused/perceptron.cpp
    fused/tile.cpp
    architectures/kernel/additive_head.cpp
    architectures/kernel/column_reader.cpp
    architectures/kernel/design.cpp
    architectures/kernel/kernel.cpp
    architectures/kernel/neighbour_relevance.cpp
    architectures/kernel/scaling.cpp
    architectures/kernel/warp.cpp
    architectures/tabpfn/mini.cpp
    model/model.cpp
    model/network.cpp
    weights/pickle.cpp
    architectures/tabpfn/tabpfn_v1.cpp
    architectures/tabpfn/tabpfn_v2.cpp
    pretrain/curriculum.cpp
    pretrain/held_out.cpp
    pretrain/measurement_tables.cpp
    pretrain/pretrain.cpp
    pretrain/record_tables.cpp
    pretrain/smooth_tables.cpp
    pretrain/weight_optimiser.cpp)
target_include_directories(icd_engine PUBLIC "${PROJECT_SOURCE_DIR}")
target_compile_definitions(icd_engine PUBLIC ICD_VERSION="${PROJECT_VERSION}")
target_link_libraries(icd_engine PUBLIC Eigen3::Eigen Threads::Threads PRIVATE LibTorch::LibTorch ${CMAKE_DL_LIBS})
target_precompile_headers(icd_engine PRIVATE <ATen/ATen.h> <Eigen/Core>)

# The vector primitives, once for each instruction set. fused/path.cpp chooses among them at run time.
function(icd_add_primitives name)
    add_library(icd_primitives_${name} OBJECT fused/primitives.cpp)
    target_include_directories(icd_primitives_${name} PRIVATE "${PROJECT_SOURCE_DIR}")
    target_compile_definitions(icd_primitives_${name} PRIVATE ICD_PRIMITIVES=${name}Primitives)
    target_compile_options(icd_primitives_${name} PRIVATE -O2 -ffp-contract=fast -fno-math-errno ${ARGN})
    target_sources(icd_engine PRIVATE $<TARGET_OBJECTS:icd_primitives_${name}>)
endfunction()
icd_add_primitives(baseline)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    icd_add_primitives(avx2 -mavx2 -mfma)
    icd_add_primitives(avx512 -mavx512f -mavx512dq)
endif()

if(ICD_ENGINE_ONLY)
    return()
endif()

find_package(ZLIB REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(uchardet REQUIRED IMPORTED_TARGET uchardet)
find_library(ICD_CSV_LIBRARY csv REQUIRED)
# Not its CMake package, which would pass an OpenMP flag on to Eigen.
find_library(ICD_XGBOOST_LIBRARY xgboost REQUIRED)

# The rest of core/: everything that needs Qt, and no Torch header.
add_library(icd_core STATIC
    benchmark/paper_scores.cpp
    benchmark/report.cpp
    benchmark/results.cpp
    benchmark/results_folder.cpp
    metrics/statistics.cpp
    benchmark/summary.cpp
    benchmark/trend_svg.cpp
    catalogue/catalogue.cpp
    home/model_download.cpp
    home/model_download.h
    geometry/contour.cpp
    geometry/decision_map.cpp
    geometry/distribution.cpp
    geometry/neighbours.cpp
    geometry/plane.cpp
    geometry/score_grid.cpp
    rivals/boosted_trees.cpp
    learners/boosting.cpp
    rivals/comparison.cpp
    learners/decision_tree.cpp
    learners/k_means.cpp
    rivals/learner.cpp
    learners/own_trees.cpp
    lessons/exhibits/boosting_rounds.cpp
    lessons/exhibits/cost.cpp
    lessons/exhibits/figure_one.cpp
    lessons/exhibits/in_context.cpp
    lessons/exhibits/order.cpp
    lessons/exhibits/tree_pictures.cpp
    lessons/exhibits/trees.cpp
    lessons/lesson.cpp
    lessons/material.cpp
    export/export.cpp
    run/history.cpp
    export/prediction.cpp
    home/recovery.cpp
    run/run.cpp
    run/run_check.cpp
    run/run_file.cpp
    export/side_file.cpp
    export/tuning_json.cpp
    session/analysis.cpp
    session/background_job.cpp
    session/background_job.h
    session/edits.cpp
    session/import.cpp
    session/mailbox.cpp
    session/mailbox.h
    session/observer.cpp
    session/rivals.cpp
    session/session.cpp
    session/session.h
    session/stills.cpp
    run/sweep.cpp
    session/trails.cpp
    session/workbench.cpp
    interpreting/categories.cpp
    interpreting/column_builder.cpp
    export/csv_writer.cpp
    encoding/dataset.cpp
    interpreting/dates.cpp
    encoding/encoding.cpp
    examples/examples.cpp
    platform/files.cpp
    interpreting/interpret.cpp
    reading/layout.cpp
    interpreting/numbers.cpp
    examples/painting.cpp
    interpreting/quantities.cpp
    reading/record_reader.cpp
    interpreting/role_guess.cpp
    reading/separator_guess.cpp
    interpreting/sheet.cpp
    encoding/queries.cpp
    reading/sheet_reader.cpp
    table/table.cpp
    reading/text_source.cpp
    interpreting/words.cpp)
set_target_properties(icd_core PROPERTIES AUTOMOC ON)
target_link_libraries(icd_core
    PUBLIC icd_engine Qt6::Core Qt6::Network
    PRIVATE PkgConfig::uchardet ZLIB::ZLIB "${ICD_CSV_LIBRARY}" "${ICD_XGBOOST_LIBRARY}")
target_precompile_headers(icd_core PRIVATE <Eigen/Core> <QObject> <QString> <filesystem> <map> <memory>)
qt_add_resources(icd_core built_in_models PREFIX "/" BASE ../resources OPTIONS --no-compress
    FILES ../resources/kernel.ckpt ../resources/mini.ckpt)
file(GLOB lesson_texts CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/resources/lessons/*.md")
qt_add_resources(icd_core lesson_texts PREFIX "/" BASE "${PROJECT_SOURCE_DIR}/resources" FILES ${lesson_texts})
