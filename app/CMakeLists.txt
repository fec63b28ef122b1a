find_package(CLI11 2.1 REQUIRED)

# What all three programs need to read a command line and answer on a terminal.
icd_sources(terminal_sources terminal)
add_library(icd_terminal STATIC ${terminal_sources})
target_link_libraries(icd_terminal PUBLIC icd_tables PRIVATE CLI11::CLI11)
add_library(icd_computing STATIC computing/model_tools.cpp)
target_link_libraries(icd_computing PUBLIC icd_terminal icd_engine)

add_executable(icd-engine engine/main.cpp)
target_link_libraries(icd-engine PRIVATE icd_computing)

if(ICD_ENGINE_ONLY)
    return()
endif()

icd_sources(command_sources commands)
add_library(icd_commands STATIC ${command_sources})
target_link_libraries(icd_commands PUBLIC icd_terminal)

icd_sources(action_sources cli)
add_executable(icd_actions ${action_sources})
set_target_properties(icd_actions PROPERTIES OUTPUT_NAME icd RUNTIME_OUTPUT_DIRECTORY "${ICD_COMPANIONS}")
target_link_libraries(icd_actions PRIVATE icd_commands icd_computing icd_core icd_onnx)

add_executable(icd front/main.cpp)
target_link_libraries(icd PRIVATE icd_commands)
add_dependencies(icd icd_actions)

add_executable(icd-explorer explorer/batch.cpp explorer/main.cpp)
target_link_libraries(icd-explorer PRIVATE icd_computing icd_widgets)
