# The Python package's compiled part. pip builds only this; in the usual build it lands in build/python/icd.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 CONFIG REQUIRED)

icd_sources(binding_sources binding)
Python_add_library(icd_python MODULE WITH_SOABI ${binding_sources})
set(package "${CMAKE_CURRENT_BINARY_DIR}/icd")
set_target_properties(icd_python PROPERTIES OUTPUT_NAME _engine LIBRARY_OUTPUT_DIRECTORY "${package}"
    CXX_VISIBILITY_PRESET hidden)
target_link_libraries(icd_python PRIVATE icd_fitted icd_findings pybind11::headers)
# Nothing of ours, or of the libraries in it, may meet another package's symbols.
icd_export_only(icd_python "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")

# It is read before the compiled part is loaded, which another release of Torch could crash.
file(CONFIGURE OUTPUT "${package}/_built.py" CONTENT [[
VERSION = "@PROJECT_VERSION@"
TORCH_VERSION = "@LibTorch_VERSION@"
]] @ONLY)

if(SKBUILD)
    install(TARGETS icd_python DESTINATION icd)
    install(FILES "${package}/_built.py" DESTINATION icd)
else()
    file(GLOB modules CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/icd" icd/*.py)
    foreach(module IN LISTS modules)
        file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/icd/${module}" "${package}/${module}" SYMBOLIC)
    endforeach()
endif()
