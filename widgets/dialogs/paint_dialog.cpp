#include "widgets/dialogs/paint_dialog.h"

#include "widgets/style/controls.h"
#include "widgets/style/marks.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QListWidget>
#include <QMessageBox>

namespace icd {

PaintDialog::PaintDialog(Painting start, QWidget* parent) : QDialog(parent), m_canvas(new PaintCanvas(std::move(start)))
{
    setWindowTitle("Paint your own data");
    auto* tools = described(new QListWidget, "Brush", "The class to paint, or the eraser.");
    for (int label = 0; label < Painting::maxClasses; ++label)
        tools->addItem(new QListWidgetItem(classIcon(label), qs(printable(painting().classes()[label]))));
    tools->addItem("Eraser");
    tools->setCurrentRow(0);
    tools->setFixedWidth(170);
    QComboBox* kind = described(comboBox({"Classes", "A curve"}), "What to paint",
                                "A curve is for regression: the label is the height of each dot.");
    auto* size = described(new QSlider(Qt::Horizontal), "Brush size", "How wide the brush and the eraser are.");
    size->setRange(1, 20);
    size->setValue(5);
    QPushButton* undo = pushButton("Undo", "Take back the last stroke (Ctrl+Z).");
    QPushButton* redo = pushButton("Redo", "Bring the stroke back (Ctrl+Shift+Z).");
    QPushButton* clear = pushButton("&Clear", "Start from an empty canvas.");
    QPushButton* use = pushButton("Use this data", "Put the painting on the stage.");
    undo->setShortcut(QKeySequence("Ctrl+Z"));
    redo->setShortcut(QKeySequence("Ctrl+Shift+Z"));
    auto* buttons = new QDialogButtonBox;
    buttons->addButton(use, QDialogButtonBox::AcceptRole);
    buttons->addButton(pushButton("Cancel", "Keep what is open now."), QDialogButtonBox::RejectRole);
    use->setDefault(true);
    QLabel* status = plainLabel({}, true);

    auto* side = new QVBoxLayout;
    for (QWidget* widget : std::initializer_list<QWidget*>{kind, headingLabel("Brush"), tools, plainLabel("Size"), size,
                                                           undo, redo, clear})
        side->addWidget(widget);
    auto* grid = new QGridLayout(this);
    grid->addLayout(side, 0, 0);
    grid->addWidget(m_canvas, 0, 1, 1, 2);
    grid->addWidget(status, 1, 0, 1, 2);
    grid->addWidget(buttons, 1, 2);
    grid->setRowStretch(0, 1);
    grid->setColumnStretch(1, 1);

    const auto showStatus = [this, status, use, kind, tools] {
        const bool isCurve = painting().isCurve();
        kind->setCurrentIndex(isCurve ? 1 : 0);
        tools->item(0)->setText(isCurve ? "Rows" : qs(printable(painting().classes()[0])));
        for (int label = 1; label < Painting::maxClasses; ++label)
            tools->setRowHidden(label, isCurve);
        if (tools->isRowHidden(tools->currentRow()))
            tools->setCurrentRow(0);
        const std::string lack = painting().lack();
        status->setText(
            qs(fmt::format("{}{}{}", counted(std::ssize(painting().dots()), "row"),
                           painting().dots().size() >= Painting::maxDots ? ", which is the limit. " : ". ", lack)));
        use->setEnabled(lack.empty());
    };
    showStatus();
    connect(m_canvas, &PaintCanvas::changed, this, showStatus);
    connect(m_canvas, &PaintCanvas::changed, this, [this] { m_isChanged = true; });
    connect(tools, &QListWidget::currentRowChanged, this,
            [this](int row) { m_canvas->setTool(row < Painting::maxClasses ? row : PaintCanvas::eraser); });
    connect(kind, &QComboBox::activated, this, [this](int index) { m_canvas->setCurve(index == 1); });
    connect(size, &QSlider::valueChanged, this, [this](int percent) { m_canvas->setRadius(percent / 100.0); });
    connect(undo, &QPushButton::clicked, m_canvas, &PaintCanvas::undo);
    connect(redo, &QPushButton::clicked, m_canvas, &PaintCanvas::redo);
    connect(clear, &QPushButton::clicked, m_canvas, &PaintCanvas::clear);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &PaintDialog::reject);
}

void PaintDialog::reject()
{
    if (!m_isChanged || painting().dots().empty() ||
        QMessageBox::question(this, "Paint your own data", "Throw this painting away?",
                              QMessageBox::Discard | QMessageBox::Cancel) == QMessageBox::Discard)
        QDialog::reject();
}

} // namespace icd
