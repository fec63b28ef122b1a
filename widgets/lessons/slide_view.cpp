#include "widgets/lessons/slide_view.h"

#include "widgets/figures/figure_dialog.h"
#include "widgets/lessons/chart_plot.h"
#include "widgets/lessons/lesson_stage.h"
#include "widgets/lessons/slide_figure.h"
#include "widgets/style/controls.h"

#include <QLabel>

namespace icd {
namespace {

constexpr double largestPictureType = 1.35; // Times the usual. Beyond that, axes crowd out a small picture.

} // namespace

class DiagramView : public QWidget {
public:
    void setSketch(Sketch sketch)
    {
        m_sketch = std::move(sketch);
        update();
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override
    {
        QPainter painter(this);
        drawDiagram(painter, m_sketch, size(), font().pointSizeF() / QApplication::font().pointSizeF());
    }

    void contextMenuEvent(QContextMenuEvent* event) override
    {
        const auto paint = [sketch = m_sketch](QCPPainter& painter, QSize size) {
            drawDiagram(painter, sketch, size, 1);
        };
        offerPicture({"diagram", paint}, *this, event->globalPos());
    }

private:
    Sketch m_sketch;
};

SlideView::SlideView(LessonPlayer& player)
    : m_player(player), m_finding(described(plainLabel(), "Finding", "What has just been measured.")),
      m_diagram(described(new DiagramView, "Diagram", "Drawn from the same computation as the rest."))
{
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
    setMinimumSize(240, 180);
    m_finding->setContentsMargins(12, 8, 12, 0);
    m_finding->setAlignment(Qt::AlignTop);
    m_finding->setParent(this);
    m_stages.push_back(new LessonStage(player, true));
    m_stages[0]->setObjectName("Lesson stage");
    m_stages[0]->setAccessibleName("Lesson stage");
    for (QWidget* part : std::initializer_list<QWidget*>{m_stages[0], m_diagram}) {
        part->setParent(this);
        part->hide();
    }
    connect(&player, &LessonPlayer::changed, this, &SlideView::follow);
}

void SlideView::resizeEvent(QResizeEvent* /*event*/)
{
    m_findingHeight = 0;
    arrange();
}

void SlideView::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::FontChange)
        resizeEvent(nullptr);
}

void SlideView::follow()
{
    if (std::exchange(m_slide, m_player.slide()) == m_player.slide() && m_slide)
        return;
    m_finding->setText(m_slide                ? qs(m_slide->finding)
                       : m_player.isWaiting() ? "Make your prediction first."
                       : m_player.isAtRest()  ? ""
                                              : "Computing…");
    std::vector<QWidget*> parts;
    for (std::size_t index = 0; m_slide && index < m_slide->stages.size(); ++index) {
        if (index == m_stages.size())
            m_stages.emplace_back(new LessonStage(m_player, false))->setParent(this);
        m_stages[index]->setPicture(m_slide->stages[index]);
        parts.push_back(m_stages[index]);
    }
    if (m_slide && m_slide->diagram) {
        m_diagram->setSketch(*m_slide->diagram);
        parts.push_back(m_diagram);
    }
    for (std::size_t index = 0; m_slide && index < m_slide->charts.size(); ++index) {
        if (index == m_charts.size()) {
            m_charts.emplace_back(new ChartPlot)->setParent(this);
            m_charts[index]->setFocusPolicy(Qt::NoFocus);
        }
        m_charts[index]->setChart(m_slide->charts[index]);
        m_charts[index]->setAccessibleName(qs(m_slide->charts[index].yLabel));
        parts.push_back(m_charts[index]);
    }
    for (QWidget* old : std::exchange(m_parts, parts))
        old->setVisible(std::ranges::count(parts, old) > 0);
    m_findingHeight = m_slide ? m_findingHeight : 0;
    arrange();
}

void SlideView::arrange()
{
    m_findingHeight =
        std::max({m_findingHeight, 2 * fontMetrics().lineSpacing() + 10, m_finding->heightForWidth(width())});
    m_finding->setGeometry(0, 0, width(), m_findingHeight);
    if (!m_slide)
        return;
    QFont type = font();
    if (m_parts.size() > 1)
        type.setPointSizeF(std::min(type.pointSizeF(), largestPictureType * QApplication::font().pointSizeF()));
    const std::vector<Region> places = m_slide->layout();
    for (std::size_t index = 0; index < m_parts.size(); ++index) {
        QWidget& part = *m_parts[index];
        part.setFont(type);
        part.setMinimumSize(1, 1);
        part.setGeometry(areaOf(places[index], size() - QSize(0, m_findingHeight)).translated(0, m_findingHeight));
        part.show();
    }
}

} // namespace icd
