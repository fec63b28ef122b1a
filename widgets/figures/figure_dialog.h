#pragma once

#include "widgets/figures/drawing.h"

#include <QDialog>

class QCheckBox;
class QLabel;
class QLineEdit;
class QSpinBox;

namespace icd {

/// Shows a drawing as it will be saved or copied, at the size and with the words that the user chooses.
class FigureDialog : public QDialog {
public:
    FigureDialog(Drawing drawing, QWidget* parent);

    /// Empty if it was copied instead.
    const QString& savedPath() const { return m_savedPath; }

private:
    FigureStyle chosenStyle() const;
    void preview();
    void save();
    void accept() override;

    Drawing m_drawing;
    QLabel* m_preview;
    QSpinBox* m_width;
    QSpinBox* m_height;
    QSpinBox* m_fontSize;
    QLineEdit* m_title;
    QCheckBox* m_key;
    QLabel* m_failure;
    QString m_savedPath;
};

/// The context menu of a widget that shows `drawing`.
void offerPicture(const Drawing& drawing, QWidget& widget, QPoint globalPlace);

} // namespace icd
