#pragma once

#include "app/common/options.h"
#include "widgets/window/main_window.h"

namespace icd::cli {

/// The options that make the explorer run to the end, save pictures and exit.
OptionList pictureOptions();

/// The place of the built-in lesson that --lesson asks for.
std::optional<int> chosenLesson(const Arguments& arguments);

/// Opens `file` (the double moons, if it is empty), finishes the run unless a lesson is shown, and saves the pictures
/// that were asked for.
void makePictures(MainWindow& window, const QString& file, const Arguments& arguments);

} // namespace icd::cli
