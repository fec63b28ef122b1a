#pragma once

#include "core/base/note.h"

#include <QString>

namespace icd {

/// A note for the window's users: its remedy names controls. A guess names none, since the import dialog shows them
/// all.
QString windowText(Note note);

} // namespace icd
