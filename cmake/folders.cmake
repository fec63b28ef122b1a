# Most of a file's time goes into Torch's, Eigen's and Qt's headers, so a target's files are compiled as one.
if(NOT DEFINED CMAKE_UNITY_BUILD)
    set(CMAKE_UNITY_BUILD ON)
endif()
if(NOT DEFINED CMAKE_UNITY_BUILD_BATCH_SIZE)
    set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
endif()

# The C++ files in some folders and below them.
function(icd_sources result)
    list(TRANSFORM ARGN APPEND "/*.cpp" OUTPUT_VARIABLE patterns)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS ${patterns})
    set(${result} ${files} PARENT_SCOPE)
endfunction()

# Compiles the sources of a target that match `pattern` as a second batch.
function(icd_two_batches target pattern)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "\\.cpp$")
    set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
    foreach(source IN LISTS sources)
        string(REPLACE "${PROJECT_SOURCE_DIR}" "" own_path "${source}")
        if(own_path MATCHES "${pattern}")
            set_source_files_properties("${source}" PROPERTIES UNITY_GROUP apart)
        else()
            set_source_files_properties("${source}" PROPERTIES UNITY_GROUP most)
        endif()
    endforeach()
endfunction()

# icd_add_folder(FOLDER [EXCEPT pattern] [APART pattern]): the static library icd_FOLDER, of all the sources in it.
function(icd_add_folder folder)
    cmake_parse_arguments(PARSE_ARGV 1 given "" "EXCEPT;APART" "")
    icd_sources(sources ${folder})
    if(given_EXCEPT)
        list(FILTER sources EXCLUDE REGEX "${given_EXCEPT}")
    endif()
    add_library(icd_${folder} STATIC ${sources})
    if(given_APART)
        icd_two_batches(icd_${folder} "${given_APART}")
    endif()
endfunction()

# Lets a shared library show only the symbols in that version script, where the linker reads those.
function(icd_export_only target script)
    if(WIN32)
        set_target_properties(${target} PROPERTIES WINDOWS_EXPORT_ALL_SYMBOLS ON) # Of its own sources alone.
    elseif(NOT APPLE) # There each library binds to its own symbols anyway.
        target_link_options(${target} PRIVATE "LINKER:--version-script=${script}")
        set_target_properties(${target} PROPERTIES LINK_DEPENDS "${script}")
    endif()
endfunction()
