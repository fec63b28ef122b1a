find_package(CLI11 2.1 REQUIRED)

# What all three programs need to read a command line and answer on a terminal.
icd_sources(terminal_sources terminal)
add_library(icd_terminal STATIC ${terminal_sources})
target_link_libraries(icd_terminal PUBLIC icd_engine PRIVATE CLI11::CLI11)

add_executable(icd-engine engine/main.cpp)
target_link_libraries(icd-engine PRIVATE icd_terminal)

if(ICD_ENGINE_ONLY)
    return()
endif()

icd_sources(command_sources cli)
add_executable(icd ${command_sources})
target_link_libraries(icd PRIVATE icd_terminal icd_core)

add_executable(icd-explorer explorer/batch.cpp explorer/main.cpp)
target_link_libraries(icd-explorer PRIVATE icd_terminal icd_widgets)
