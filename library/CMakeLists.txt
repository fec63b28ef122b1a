# What libicd and the Python package share.
add_library(icd_fitted STATIC conversions.cpp fitted.cpp)
target_include_directories(icd_fitted PUBLIC include)
target_link_libraries(icd_fitted PUBLIC icd_pipeline)

# libicd: the one part of the code that other programs may rely on.
add_library(icd_library SHARED context.cpp files.cpp)
add_library(IcdExplorer::icd ALIAS icd_library)
set_target_properties(icd_library PROPERTIES OUTPUT_NAME icd EXPORT_NAME icd SOVERSION 3)
target_include_directories(icd_library PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
target_compile_features(icd_library PUBLIC cxx_std_20)
target_link_libraries(icd_library PRIVATE icd_fitted)
icd_export_only(icd_library "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
