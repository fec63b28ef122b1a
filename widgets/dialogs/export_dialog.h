#pragma once

#include "core/pipeline/export/export.h"
#include "widgets/style/controls.h"

#include <QCheckBox>
#include <QRadioButton>

namespace icd {

struct ExportChoice {
    std::optional<int> portableRows = {}; ///< Empty for the points on show.
    Copies copies = Copies::Allowed;
};

/// Asks what an export is for.
class ExportDialog : public QDialog {
public:
    /// `points` are on show.
    ExportDialog(const LabelledRows& training, int points, QWidget* parent);

    ExportChoice choice() const;

private:
    QRadioButton* m_portable;
    QSpinBox* m_rows;
    QCheckBox* m_keepsAway;
};

} // namespace icd
