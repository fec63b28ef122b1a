# The vector primitives, once for each instruction set. path.cpp chooses among them at run time.
# A fuzzer learns nothing from the comparisons in arithmetic's inner loops, and tracing them would take most of its time.
if(ICD_FUZZ)
    set(unguided -O2 -fno-sanitize=fuzzer-no-link)
endif()
macro(icd_add_primitives name)
    add_library(icd_primitives_${name} OBJECT "${CMAKE_CURRENT_LIST_DIR}/primitives.cpp")
    target_include_directories(icd_primitives_${name} PRIVATE "${PROJECT_SOURCE_DIR}")
    target_compile_definitions(icd_primitives_${name} PRIVATE ICD_PRIMITIVES=${name}Primitives)
    target_compile_options(icd_primitives_${name} PRIVATE -O2 -ffp-contract=fast -fno-math-errno ${ARGN})
    # Watching each load of these loops for races would make the tests take hours.
    target_compile_options(icd_primitives_${name} PRIVATE -fno-sanitize=thread ${unguided})
    list(APPEND primitive_objects $<TARGET_OBJECTS:icd_primitives_${name}>)
endmacro()
icd_add_primitives(generic)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    icd_add_primitives(avx2 -mavx2 -mfma)
    icd_add_primitives(avx512 -mavx512f -mavx512dq)
endif()
