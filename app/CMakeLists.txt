find_package(CLI11 2.1 REQUIRED)
add_compile_options(-O1) # The time goes into what they call.

# The launcher links what needs no LibTorch, and each program compiles the rest.
icd_add_folder(common EXCEPT "/computing.cpp$")
target_link_libraries(icd_common PUBLIC icd_data PRIVATE CLI11::CLI11)
icd_sources(command_sources cli/commands)
add_library(icd_commands STATIC ${command_sources})
target_link_libraries(icd_commands PUBLIC icd_common icd_serving)

file(GLOB action_sources CONFIGURE_DEPENDS cli/*.cpp)
if(WIN32)
    set(manifest ../packaging/windows.manifest)
endif()
add_executable(icd_actions ${manifest} ${action_sources} common/computing.cpp)
set_target_properties(icd_actions PROPERTIES OUTPUT_NAME icd RUNTIME_OUTPUT_DIRECTORY "${ICD_PLUGINS}")
target_link_libraries(icd_actions PRIVATE icd_commands icd_compare icd_user_data)

add_executable(icd cli/launcher/main.cpp ${manifest})
target_link_libraries(icd PRIVATE icd_commands)
add_dependencies(icd icd_actions)

if(ICD_DESKTOP)
    add_executable(icd-explorer explorer/batch.cpp explorer/main.cpp common/computing.cpp ${manifest})
    set_target_properties(icd-explorer PROPERTIES MACOSX_BUNDLE ON MACOSX_BUNDLE_BUNDLE_NAME "ICD Explorer"
        MACOSX_BUNDLE_GUI_IDENTIFIER icd-explorer MACOSX_BUNDLE_SHORT_VERSION_STRING ${PROJECT_VERSION})
    target_link_libraries(icd-explorer PRIVATE icd_common icd_widgets)
endif()
