#include "widgets/figures/figure_dialog.h"

#include "core/base/error.h"
#include "widgets/style/controls.h"
#include "widgets/style/save_dialogs.h"
#include "widgets/style/wording.h"

#include <QCheckBox>
#include <QDialogButtonBox>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>
#include <QSettings>
#include <QSpinBox>

namespace icd {
namespace {

constexpr QSize previewSize(640, 420);
constexpr int longestFigureSide = 6000;

} // namespace

FigureDialog::FigureDialog(Drawing drawing, QWidget* parent)
    : QDialog(parent), m_drawing(std::move(drawing)),
      m_preview(described(new QLabel, "Preview", "As it will be saved.")),
      m_width(spinBox(320, longestFigureSide, FigureStyle().size.width())),
      m_height(spinBox(240, longestFigureSide, FigureStyle().size.height())),
      m_fontSize(spinBox(6, longestFigureSide, FigureStyle().fontSize)), m_title(new QLineEdit),
      m_key(described(new QCheckBox("&Key"), "Key", "Explain the marks, and give the step and the score.")),
      m_failure(described(plainLabel(), "Failure", "Why the picture was not saved."))
{
    setWindowTitle("Picture");
    m_preview->setFixedSize(previewSize);
    m_preview->setAlignment(Qt::AlignCenter);
    m_title->setMaxLength(200);
    m_title->setMinimumWidth(12 * fontMetrics().height());
    m_key->setChecked(true);
    m_key->setEnabled(m_drawing.hasMarks || !m_drawing.key.isEmpty());
    auto* form = new QFormLayout;
    addField(form, "&Title", m_title, "Words above the picture.");
    addField(form, "&Width", m_width, "Of the whole picture.");
    addField(form, "&Height", m_height, "Of the whole picture.");
    addField(form, "&Font size", m_fontSize, "Marks and lines grow with it.");
    form->addRow(m_key);
    form->addRow(m_failure);

    auto* buttons = new QDialogButtonBox;
    QPushButton* saving = pushButton("Save…", "As PNG, SVG or PDF.");
    QPushButton* copying = pushButton("Copy", "Put it on the clipboard.");
    buttons->addButton(saving, QDialogButtonBox::ActionRole);
    buttons->addButton(copying, QDialogButtonBox::ActionRole);
    buttons->addButton(pushButton("Cancel", "Save nothing."), QDialogButtonBox::RejectRole);
    saving->setDefault(true);
    auto* grid = new QGridLayout(this);
    grid->addWidget(m_preview, 0, 0);
    grid->addLayout(form, 0, 1);
    grid->addWidget(buttons, 1, 0, 1, 2);

    const QSettings remembered; // The figures of one talk should match.
    for (QSpinBox* box : {m_width, m_height, m_fontSize}) {
        box->setSuffix(" px");
        box->setValue(remembered.value("picture/" + box->objectName(), box->value()).toInt());
    }
    for (const QSpinBox* box : {m_width, m_height, m_fontSize})
        connect(box, &QSpinBox::valueChanged, this, &FigureDialog::preview);
    connect(m_title, &QLineEdit::textChanged, this, &FigureDialog::preview);
    connect(m_key, &QCheckBox::toggled, this, &FigureDialog::preview);
    connect(saving, &QPushButton::clicked, this, &FigureDialog::save);
    connect(copying, &QPushButton::clicked, this, [this] {
        copyFigure(styledFigure(m_drawing, chosenStyle()));
        accept();
    });
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    preview();
}

FigureStyle FigureDialog::chosenStyle() const
{
    return {{m_width->value(), m_height->value()}, m_fontSize->value(), m_title->text(), m_key->isChecked()};
}

void FigureDialog::preview()
{
    m_fontSize->setMaximum(std::min(m_width->value() / 28, m_height->value() / 20)); // Or the words leave no room.
    const FigureStyle chosen = chosenStyle();
    const double shrinking = 1.0 * chosen.size.scaled(previewSize, Qt::KeepAspectRatio).width() / chosen.size.width();
    QImage image = rasterise(styledFigure(m_drawing, chosen), shrinking * devicePixelRatioF());
    image.setDevicePixelRatio(devicePixelRatioF());
    m_preview->setPixmap(QPixmap::fromImage(image));
}

void FigureDialog::save()
{
    const QString path = askForFigurePath(this, m_drawing.name);
    if (path.isEmpty())
        return;
    try {
        saveFigure(styledFigure(m_drawing, chosenStyle()), path.toStdString());
        m_savedPath = path;
        accept();
    } catch (const std::exception& error) {
        m_failure->setText(windowText(noteOf(error)));
    }
}

void FigureDialog::accept()
{
    for (const QSpinBox* box : {m_width, m_height, m_fontSize})
        QSettings().setValue("picture/" + box->objectName(), box->value());
    QDialog::accept();
}

void offerPicture(const Drawing& drawing, QWidget& widget, QPoint globalPlace)
{
    auto* menu = new QMenu(&widget);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addAction("&Copy picture", &widget,
                    [drawing, &widget] { copyFigure(plainFigure(drawing, widget.size().expandedTo({640, 400}))); });
    menu->addAction("&Save picture…", &widget,
                    [drawing, &widget] { present(new FigureDialog(drawing, &widget), [](const FigureDialog&) {}); });
    menu->popup(globalPlace);
}

} // namespace icd
