#pragma once

#include "core/distill/recipe.h"
#include "widgets/style/controls.h"

#include <QCheckBox>
#include <QRadioButton>

namespace icd {

struct ExportChoice {
    std::optional<int> portableRows = {}; ///< Empty for the points on show.
    bool noCopies = false;
};

/// Asks what an export is for.
class ExportDialog : public QDialog {
public:
    /// `points` are on show.
    ExportDialog(const LabelledRows& training, int points, bool noCopies, QWidget* parent);

    ExportChoice choice() const;

private:
    QRadioButton* m_portable;
    QSpinBox* m_rows;
    QCheckBox* m_keepsAway;
};

} // namespace icd
