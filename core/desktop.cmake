# Not its CMake package, which would pass an OpenMP flag on to Eigen.
find_library(ICD_XGBOOST_LIBRARY xgboost REQUIRED)

# The rest of core/, which only the two desktop programs have: whatever needs Qt or XGBoost.
icd_sources(core_sources core/benchmark core/home core/lessons core/rivals core/session)
list(FILTER core_sources EXCLUDE REGEX "/lessons/models/")
add_library(icd_core STATIC ${core_sources})
set_target_properties(icd_core PROPERTIES AUTOMOC ON)
target_link_libraries(icd_core PUBLIC icd_engine Qt6::Core Qt6::Network PRIVATE icd::md4c "${ICD_XGBOOST_LIBRARY}")
file(GLOB lesson_texts CONFIGURE_DEPENDS resources/lessons/*.md resources/glossary.md)
qt_add_resources(icd_core lesson_texts PREFIX "/" BASE resources FILES ${lesson_texts})
