#include "widgets/views/findings_view.h"

#include "core/findings/finding_table.h"
#include "core/findings/summary_text.h"
#include "widgets/style/marks.h"
#include "widgets/views/points_table.h"
#include <QScrollArea>
#include <QScrollBar>

namespace icd {

FindingsView::FindingsView(RunController& controller)
    : RunView(controller), m_headline(titleLabel()), m_verdict(plainLabel({}, true)), m_effectsKey(keyLabel()),
      m_pointsKey(keyLabel()), m_classes(new QHBoxLayout)
{
    m_headline->setObjectName("Headline");
    m_verdict->setObjectName("Verdict");
    m_verdict->setAlignment(Qt::AlignTop);
    m_verdict->setMinimumHeight(2 * fontMetrics().lineSpacing() + 2); // So the usual verdict moves nothing.
    m_verdict->setTextInteractionFlags(Qt::TextSelectableByMouse);

    auto* strip = new QWidget;
    QHBoxLayout* row = m_strip = new QHBoxLayout(strip);
    row->setContentsMargins(0, 4, 0, 0);
    row->setSpacing(16);
    for (int rank = 0; rank < Findings::mostPicturedCurves; ++rank) {
        const auto choose = [&controller, rank](int bin) {
            if (const std::shared_ptr<const Findings>& findings = controller.frame().findings;
                findings && rank < std::ssize(findings->ranked) && bin < findings->ranked[rank].binning.size())
                controller.selectRows(findings->ranked[rank].binning.rowsIn(bin),
                                      qs(findings->ranked[rank].binning.nameOf(bin)));
        };
        row->addWidget(m_effects.emplace_back(new DiagramWidget(choose)));
        m_effects.back()->setObjectName(QString("Effect %1").arg(rank + 1));
    }
    row->addStretch();
    auto* effects = new QScrollArea;
    effects->setBackgroundRole(QPalette::Base);
    effects->setWidget(strip);
    effects->setWidgetResizable(true);
    effects->setFrameShape(QFrame::NoFrame);
    effects->setFocusPolicy(Qt::NoFocus);
    effects->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    effects->setMaximumHeight(16 * fontMetrics().height());
    effects->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    auto* points = new PointsTable(controller, "Points and groups");
    points->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);

    QHBoxLayout* effectsHeading = headingRow("What each column does", m_effectsKey);
    effectsHeading->insertLayout(1, m_classes);
    m_classes->setSpacing(4);
    QVBoxLayout* column = paperLayout(this);
    column->addWidget(m_headline);
    column->addWidget(m_verdict);
    column->addLayout(effectsHeading);
    column->addWidget(effects, 2);
    column->addSpacing(4);
    column->addLayout(headingRow("The points", m_pointsKey));
    column->addWidget(points, 3);
}

void FindingsView::follow()
{
    showVerdict();
    if (!hasChanged({frame().findings, frame().focus}))
        return;
    const std::shared_ptr<const Findings>& findings = frame().findings;
    m_effectsKey->setText(findings ? qs(keyToEffects(*findings)) : "");
    m_pointsKey->setText(findings ? qs("Each stands for a group of rows. " + keyToPoints(*findings)) : "");
    showClasses();
    showEffects();
}

void FindingsView::showVerdict()
{
    const Dataset& data = *frame().info->data;
    if (!frame().findings || frame().playing) {
        m_headline->setText(qs(titleOf(data)) + "?");
        m_verdict->setText(qs(sizeOf(data)) + (frame().playing ? ". Learning…" : ". Working out the findings…"));
        return;
    }
    const bool isPaused = frame().phase != Phase::Finished && !frame().main.snapshot->edited;
    m_headline->setText(qs(headlineOf(*frame().findings)));
    m_verdict->setText((isPaused ? "The run is not finished: the space bar lets it go on. " : "") +
                       qs(frame().findings->result.verdictText()));
}

void FindingsView::showClasses()
{
    while (const QLayoutItem* old = m_classes->takeAt(0)) {
        delete old->widget();
        delete old;
    }
    const std::shared_ptr<const Findings>& findings = frame().findings;
    for (const int label :
         findings && findings->data->encoding.classes().size() > 2 ? picturedOutputs(*findings) : std::vector<int>()) {
        auto* mark = new QLabel;
        mark->setPixmap(classIcon(label).pixmap(fontMetrics().height()));
        QLabel* name = plainLabel(qs(printable(findings->data->encoding.strata[label], 10)));
        name->setWordWrap(false);
        m_classes->addWidget(mark);
        m_classes->addWidget(name);
    }
}

void FindingsView::showEffects()
{
    const std::shared_ptr<const Findings> findings = frame().findings;
    const std::shared_ptr<const Focus> focus =
        frame().focus && frame().focus->findings == findings ? frame().focus : std::make_shared<const Focus>();
    for (int rank = 0; rank < std::ssize(m_effects); ++rank) {
        DiagramWidget& view = *m_effects[rank];
        const bool isShown = findings && rank < findings->importantFeatures();
        view.setVisible(isShown);
        if (!isShown) {
            view.setDiagram({});
            continue;
        }
        const auto width = static_cast<int>(view.line() * widthOfEffect(*findings, rank));
        view.setMinimumWidth(width);
        view.setMaximumWidth(2 * width);
        m_strip->setStretch(rank, width);
        view.setAccessibleName("Effect of " + qs(findings->ranked[rank].binning.title));
        view.setDiagram([=](const DiagramRoom& room) { return effectDiagram(*findings, rank, focus->curves, room); });
    }
}

} // namespace icd
