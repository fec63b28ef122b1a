#pragma once

#include <QWidget>

namespace icd {

/// Lists the shortcuts of the window's actions, and the keys that the stage takes itself.
void showKeys(QWidget& window);
void showGlossary(QWidget& window);
void showAbout(QWidget& window);

} // namespace icd
