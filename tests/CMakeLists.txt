add_test(NAME engine/cuda-agrees-with-cpu/mini COMMAND icd check-cuda --model "${PROJECT_SOURCE_DIR}/resources/mini.ckpt")
add_test(NAME engine/cuda-agrees-with-cpu/kernel COMMAND icd check-cuda --model "${PROJECT_SOURCE_DIR}/resources/kernel.ckpt")
add_test(NAME engine/cuda-agrees-with-cpu/v2 COMMAND icd check-cuda --model "${CMAKE_CURRENT_SOURCE_DIR}/parity/fixtures/v2.ckpt")
set_tests_properties(engine/cuda-agrees-with-cpu/mini engine/cuda-agrees-with-cpu/kernel engine/cuda-agrees-with-cpu/v2
    PROPERTIES SKIP_RETURN_CODE 77)
add_test(NAME engine/pretrain COMMAND icd pretrain kernel --out trained.ckpt --minutes 0.01)
add_test(NAME engine/speed COMMAND icd speed --model trained.ckpt --points 8 --queries 8 --features 2 --json)
add_test(NAME engine/held-out COMMAND icd held-out --model trained.ckpt --tasks 2)
set_tests_properties(engine/held-out PROPERTIES FIXTURES_REQUIRED trained PASS_REGULAR_EXPRESSION "records: loss [0-9]")
set_tests_properties(engine/pretrain PROPERTIES FIXTURES_SETUP trained)
set_tests_properties(engine/speed PROPERTIES FIXTURES_REQUIRED trained PASS_REGULAR_EXPRESSION "\"step_seconds\": [0-9]")

if(ICD_ENGINE_ONLY)
    return()
endif()

if(ICD_PYTHON)
    foreach(name IN ITEMS conventions estimator networks onnx page playground sql teachers)
        add_test(NAME python/${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/python/run" -m pytest --quiet tests/python/test_${name}.py
            WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
        set_tests_properties(python/${name} PROPERTIES LABELS slow COST 90 TIMEOUT 3600 ENVIRONMENT "ICD_BUILD=${PROJECT_BINARY_DIR}")
    endforeach()
endif()

add_library(icd_tensor_checks STATIC devices/mock_gpu.cpp timing/product_peak.cpp model/tensor_checks.cpp)
target_link_libraries(icd_tensor_checks PRIVATE icd_pipeline LibTorch::LibTorch)

find_package(ZLIB REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(zip REQUIRED IMPORTED_TARGET libzip)
add_compile_definitions(ICD_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# What is left out of `all` here is built by scripts/check-all, so that it cannot fall behind the code.
add_library(icd_fuzz_target OBJECT EXCLUDE_FROM_ALL fuzz/fuzzer.cpp)
target_link_libraries(icd_fuzz_target PUBLIC icd_tensor_checks icd_desktop ZLIB::ZLIB)
add_library(icd_format_fuzz_target OBJECT EXCLUDE_FROM_ALL fuzz/format_fuzzer.cpp)
target_link_libraries(icd_format_fuzz_target PUBLIC icd_data PkgConfig::zip)
if(ICD_FUZZ)
    add_executable(icd-fuzz-formats)
    target_link_libraries(icd-fuzz-formats PRIVATE icd_format_fuzz_target)
    target_link_options(icd-fuzz-formats PRIVATE -fsanitize=fuzzer)
    add_executable(icd-fuzz)
    target_link_libraries(icd-fuzz PRIVATE icd_fuzz_target)
    target_link_options(icd-fuzz PRIVATE -fsanitize=fuzzer)
endif()

add_executable(distil-csv ../examples/library/main.cpp)
target_link_libraries(distil-csv PRIVATE IcdExplorer::icd)

# One program holds every class, since linking dominates the time of small ones. table/dialect_test has DialectTest.
file(GLOB test_files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */*_test.cpp)
add_executable(icd-tests ${test_files} support/main.cpp widgets/monkey.cpp)
foreach(file IN LISTS test_files)
    file(STRINGS ${file} declaration REGEX "^class [A-Za-z]+Test ")
    string(REGEX MATCH "[A-Za-z]+Test" class "${declaration}")
    string(REPLACE ".cpp" "" name ${file})
    add_test(NAME ${name} COMMAND icd-tests ${class})
    # AUTOMOC writes the same, but first reads every header that a test includes, for a minute in all.
    cmake_path(GET file STEM stem)
    qt_generate_moc(${file} moc_autogen/${stem}.moc)
    list(APPEND moc_files moc_autogen/${stem}.moc)
endforeach()
add_custom_target(icd-tests-moc DEPENDS ${moc_files})
add_dependencies(icd-tests icd-tests-moc)
target_include_directories(icd-tests PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/moc_autogen")
set_tests_properties(app/command_line_test app/numbers_test run/regression_test run/saved_run_test widgets/lesson_view_test
    widgets/monkey_test widgets/views_test widgets/honesty_test widgets/window_test PROPERTIES COST 100) # The longest start first.
# Only `scripts/test --all` runs these: they are long, and what they cover seldom changes.
set_tests_properties(learners/learners_test lessons/lesson_file_test lessons/lessons_test pretrain/pretrain_test
    widgets/lesson_view_test PROPERTIES LABELS slow)
target_compile_options(icd-tests PRIVATE -O0) # They spend their time in the libraries, and compile twice as fast.
target_link_libraries(icd-tests PRIVATE icd_library icd_fitted icd_tensor_checks icd_widgets PkgConfig::zip Qt6::Network Qt6::Test ZLIB::ZLIB)

add_library(icd_mock_driver SHARED devices/mock_driver.cpp)
set_target_properties(icd_mock_driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY mock-driver)
add_dependencies(icd-tests icd_mock_driver)

# scripts/check-gpu and tests/primitives/run build these on their own.
add_library(icd_primitives_check OBJECT EXCLUDE_FROM_ALL primitives/main.cpp)
target_include_directories(icd_primitives_check PRIVATE "${PROJECT_SOURCE_DIR}")
add_library(icd_gpu_check OBJECT EXCLUDE_FROM_ALL gpu/main.cpp)
target_link_libraries(icd_gpu_check PRIVATE icd_pipeline)

add_executable(icd-window-benchmark EXCLUDE_FROM_ALL timing/window_benchmark.cpp)
target_link_libraries(icd-window-benchmark PRIVATE icd_widgets Qt6::Test)

add_executable(icd-engine-benchmark EXCLUDE_FROM_ALL timing/engine_benchmark.cpp)
target_link_libraries(icd-engine-benchmark PRIVATE icd_tensor_checks icd_desktop)

add_custom_target(timing DEPENDS icd-engine-benchmark icd-window-benchmark)
add_custom_target(extras)
add_dependencies(extras timing icd_fuzz_target icd_format_fuzz_target icd_gpu_check icd_primitives_check)
