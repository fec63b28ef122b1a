add_executable(icd cli/main.cpp)
target_link_libraries(icd PRIVATE icd_engine Qt6::Core)
