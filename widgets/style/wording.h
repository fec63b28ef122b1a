#pragma once

#include "core/base/note.h"

#include <QString>

namespace icd {

/// A note for the window's users: its remedy names controls. A guess names none, since the import dialog shows them
/// all.
QString windowText(Note note);

/// For a task in which the window has no controls, the same note with a remedy that points to the command line.
Note pointingToCommand(Note note, const std::string& command);

} // namespace icd
