#include "widgets/panels/summary_panel.h"

#include "widgets/style/controls.h"
#include "widgets/style/wording.h"
#include "widgets/views/weak_slice_cards.h"

namespace icd {

namespace {

constexpr std::size_t mostShownNotes = 30;

} // namespace

SummaryPanel::SummaryPanel(RunController& controller, const std::function<void()>& showColumns)
    : RunView(controller), m_weak(new QWidget), m_notes(plainLabel({}, true))
{
    m_notes->setObjectName("Run's notes");
    m_notes->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_notes->setSizePolicy(QSizePolicy::Ignored, m_notes->sizePolicy().verticalPolicy());
    auto* weak = new QVBoxLayout(m_weak);
    weak->setContentsMargins(0, 0, 0, 10);
    weak->addWidget(headingLabel("Where it does worst"));
    weak->addWidget(new WeakSliceCards(controller, QBoxLayout::TopToBottom));
    QPushButton* columns =
        pushButton("How it was read…", "See every guess about the table, and change the label or a column's role.");
    connect(columns, &QPushButton::clicked, this, showColumns);
    auto* heading = new QHBoxLayout;
    heading->addWidget(headingLabel("Notes"), 1);
    heading->addWidget(columns);

    auto* contents = new QWidget;
    auto* column = new QVBoxLayout(contents);
    column->setContentsMargins(0, 0, 0, 0);
    column->addWidget(m_weak);
    column->addLayout(heading);
    column->addWidget(m_notes);
    column->addStretch();
    auto* whole = new QVBoxLayout(this);
    whole->setContentsMargins(0, 0, 0, 0);
    whole->addWidget(scrollable(contents));
}

void SummaryPanel::follow()
{
    if (!hasChanged({frame().info, frame().findings}))
        return;
    const Notes& notes = frame().findings ? frame().findings->result.written.notes : frame().info->notes;
    QStringList lines;
    for (const Note& note : std::span(notes).first(std::min(notes.size(), mostShownNotes)))
        lines << qs(printable(windowText(note).toStdString(), 400));
    m_notes->setText(lines.join("\n\n"));
}

} // namespace icd
