# What an installed copy holds, and the Debian package from which scripts/package also makes the archive.
include(CMakePackageConfigHelpers)

set(app_id icd-explorer) # A reversed domain would claim a name that is not ours.
set(documents "${CMAKE_INSTALL_DATADIR}/doc/icd-explorer")
set(private_libraries lib/icd-explorer) # Not GNUInstallDirs' one, which depends on the prefix.

set_target_properties(icd-explorer PROPERTIES INSTALL_RPATH "$ORIGIN/../${private_libraries}")
set_target_properties(icd_library PROPERTIES INSTALL_RPATH "$ORIGIN/icd-explorer")
install(TARGETS icd icd-explorer DESTINATION bin)
set_target_properties(icd_actions PROPERTIES INSTALL_RPATH "$ORIGIN")
install(TARGETS icd_actions DESTINATION ${private_libraries})
if(TARGET icd-parquet)
    set_target_properties(icd-parquet PROPERTIES INSTALL_RPATH "$ORIGIN")
    install(TARGETS icd-parquet DESTINATION ${private_libraries})
    install(FILES "$<FILTER:$<TARGET_PROPERTY:icd-parquet,LINK_LIBRARIES>,INCLUDE,^/>" DESTINATION ${private_libraries})
endif()

install(TARGETS icd_library EXPORT IcdExplorerConfig LIBRARY DESTINATION lib INCLUDES DESTINATION include)
install(DIRECTORY ../library/include/icd DESTINATION include)
install(EXPORT IcdExplorerConfig NAMESPACE IcdExplorer:: DESTINATION lib/cmake/IcdExplorer)
write_basic_package_version_file(IcdExplorerConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/IcdExplorerConfigVersion.cmake" DESTINATION lib/cmake/IcdExplorer)

# LibTorch's CPU library, and what it loads. They find each other in one folder.
if(EXISTS "${ICD_TORCH_ROOT}/licences") # It is from free-torch.
    file(GLOB torch_libraries "${ICD_TORCH_ROOT}/lib/*")
    install(DIRECTORY "${ICD_TORCH_ROOT}/licences" DESTINATION ${documents})
else()
    file(GLOB torch_libraries
        "${ICD_TORCH_ROOT}/lib/libgomp*.so*"
        "${ICD_TORCH_ROOT}/../nvidia/*/lib/libcudart.so.*"
        "${ICD_TORCH_ROOT}/../nvidia/*/lib/libcupti.so.*")
    list(APPEND torch_libraries "$<TARGET_PROPERTY:LibTorch::LibTorch,INTERFACE_LINK_LIBRARIES>")
endif()
install(FILES ${torch_libraries} DESTINATION ${private_libraries})

install(FILES ${app_id}.desktop DESTINATION "${CMAKE_INSTALL_DATADIR}/applications")
install(FILES ${app_id}.metainfo.xml DESTINATION "${CMAKE_INSTALL_DATADIR}/metainfo")
install(FILES ${app_id}.xml DESTINATION "${CMAKE_INSTALL_DATADIR}/mime/packages")
install(FILES ../resources/icon.svg DESTINATION "${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps"
    RENAME ${app_id}.svg)
foreach(program icd icd-explorer)
    install(FILES completion.bash DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions" RENAME ${program})
    add_custom_command(OUTPUT ${program}.1.gz
        COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/manual-page" "$<TARGET_FILE:${program}>" ${program}.1.gz
        DEPENDS ${program} manual-page VERBATIM)
    install(FILES "${CMAKE_CURRENT_BINARY_DIR}/${program}.1.gz" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
endforeach()
add_custom_target(manual-pages ALL DEPENDS icd.1.gz icd-explorer.1.gz)

install(FILES ../README.md ../CHANGELOG.md ../LICENSE copyright DESTINATION ${documents})
install(DIRECTORY ../LICENSES ../docs ../examples ../results DESTINATION ${documents})
file(GLOB wheel_licences
    "${ICD_ARROW_ROOT}/../pyarrow-*.dist-info/licenses"
    "${ICD_TORCH_ROOT}/../torch-*.dist-info/licenses"
    "${ICD_TORCH_ROOT}/../nvidia_cuda_cupti-*.dist-info/licenses"
    "${ICD_TORCH_ROOT}/../nvidia_cuda_runtime-*.dist-info/licenses")
foreach(folder IN LISTS wheel_licences)
    string(REGEX MATCH "([^/]+)\\.dist-info/licenses$" _ "${folder}")
    install(DIRECTORY "${folder}/" DESTINATION "${documents}/licences/${CMAKE_MATCH_1}")
endforeach()
foreach(package libboost-math-dev libcli11-dev libcsv-dev libcurl4-openssl-dev libeigen3-dev libexpat1-dev libfast-float-dev libfmt-dev
        libgif-dev libgomp1 libicu-dev libmd4c-dev libprotozero-dev libqcustomplot-dev libssl-dev libuchardet-dev libxgboost-dev
        libxlsxwriter-dev libzip-dev nlohmann-json3-dev qt6-base-dev qt6-svg-dev zlib1g-dev)
    if(EXISTS /usr/share/doc/${package}/copyright)
        file(REAL_PATH /usr/share/doc/${package}/copyright licence)
        install(FILES "${licence}" DESTINATION "${documents}/licences/${package}")
    endif()
endforeach()

if(NOT EXISTS "${ICD_TORCH_ROOT}/licences")
    return() # Only a free LibTorch may go into a package.
endif()
set(CPACK_DEBIAN_COMPRESSION_TYPE none) # scripts/package compresses it.
set(CPACK_PACKAGE_NAME icd-explorer)
set(CPACK_PACKAGE_CONTACT "The ICD Explorer developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Distil a large table into a few rows for TabPFN, and watch it happen")
set(CPACK_PACKAGE_DESCRIPTION "A window, a command line and a C++ library for in-context distillation.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# These are loaded at run time, so no tool finds them. From Debian 13 on, Qt's plugins for SVG are a package of their own.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "ca-certificates, fonts-dejavu-core, fonts-roboto-unhinted, fonts-stix, qt6-qpa-plugins, qt6-wayland")
if(EXISTS /usr/share/doc/qt6-svg-plugins)
    string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", qt6-svg-plugins")
endif()
include(CPack)
