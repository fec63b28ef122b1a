#include "widgets/dialogs/export_dialog.h"

#include "core/base/text.h"

#include <QDialogButtonBox>

namespace icd {

ExportDialog::ExportDialog(const LabelledRows& training, int points, bool noCopies, QWidget* parent)
    : QDialog(parent),
      m_portable(described(new QRadioButton("For &any other tool"), "For any other tool", "Make portable rows.")),
      m_rows(spinBox(training.leastPoints(), maxPortablePoints, defaultPortablePoints(training))),
      m_keepsAway(described(new QCheckBox("&Keep away from real rows"), "Keep away from real rows",
                            "Move any row that lies closer to a real one than those usually do to each other."))
{
    setWindowTitle("Export the distilled table");
    auto* own = described(new QRadioButton("For the &best predictions"), "For the best predictions",
                          "Write the points on show.");
    own->setChecked(true);
    m_keepsAway->setChecked(noCopies);
    auto* rows = new QFormLayout;
    addField(rows, "&Rows", m_rows, "How many rows to make. More serve better, and take longer.");
    rows->setFieldGrowthPolicy(QFormLayout::FieldsStayAtSizeHint);
    m_rows->setEnabled(false);
    auto* buttons = new QDialogButtonBox;
    QPushButton* accept = pushButton("Export…", "Choose where the table goes.");
    buttons->addButton(accept, QDialogButtonBox::AcceptRole);
    buttons->addButton(pushButton("Cancel", "Export nothing."), QDialogButtonBox::RejectRole);
    accept->setDefault(true);

    auto* column = new QVBoxLayout(this);
    const auto addExplained = [&](QWidget* control, const QString& words) {
        column->addSpacing(6);
        column->addWidget(control);
        column->addWidget(explanationLabel(words));
    };
    addExplained(own, qs(fmt::format("The {} on show, to use in this program, in Python or as an ONNX model. Keep the "
                                     "second file that is written beside them.",
                                     counted(points, "point"))));
    addExplained(m_portable,
                 "An ordinary small table that a decision forest, a regression or a neural network can learn "
                 "from, with no second file. It is made now, which takes a moment.");
    rows->setContentsMargins(explanationIndent, 0, 0, 0);
    column->addLayout(rows);
    addExplained(m_keepsAway, "No row will be a copy of a real one. This does not make the table anonymous.");
    column->addWidget(buttons);
    column->setSizeConstraint(QLayout::SetFixedSize);

    connect(m_portable, &QRadioButton::toggled, m_rows, &QWidget::setEnabled);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
}

ExportChoice ExportDialog::choice() const
{
    return {m_portable->isChecked() ? std::optional(m_rows->value()) : std::nullopt, m_keepsAway->isChecked()};
}

} // namespace icd
