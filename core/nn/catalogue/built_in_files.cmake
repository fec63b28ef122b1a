# The weight files of resources/, as one generated source.
set(built_in_files "${CMAKE_CURRENT_BINARY_DIR}/built_in_files.cpp")
file(GLOB_RECURSE weight_files CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/resources" "${PROJECT_SOURCE_DIR}/resources/*.ckpt")
list(TRANSFORM weight_files PREPEND "${PROJECT_SOURCE_DIR}/resources/" OUTPUT_VARIABLE weight_paths)
list(JOIN weight_files "," weight_list)
add_custom_command(OUTPUT "${built_in_files}"
    COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${PROJECT_SOURCE_DIR}/resources" -DFILES=${weight_list} "-DOUT=${built_in_files}"
        -P "${PROJECT_SOURCE_DIR}/cmake/embed.cmake"
    DEPENDS ${weight_paths} "${PROJECT_SOURCE_DIR}/cmake/embed.cmake" VERBATIM)
set_source_files_properties("${built_in_files}" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -Wno-overlength-strings)
