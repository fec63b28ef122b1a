find_package(GIF REQUIRED)

icd_sources(widget_sources .)
add_library(icd_widgets STATIC ${widget_sources})
icd_two_batches(icd_widgets "/(panels|views|window)/")
target_compile_options(icd_widgets PRIVATE -O1) # The time goes into Qt.
set_target_properties(icd_widgets PROPERTIES AUTOMOC ON)
target_link_libraries(icd_widgets
    PUBLIC icd_desktop Qt6::Widgets Qt6::PrintSupport icd::qcustomplot
    PRIVATE Qt6::Svg GIF::GIF)
qt_add_resources(icd_widgets icon PREFIX "/" BASE ../resources FILES ../resources/icon.svg)
file(GLOB page_files CONFIGURE_DEPENDS ../resources/page/*)
qt_add_resources(icd_widgets page PREFIX "/" BASE ../resources FILES ${page_files})
