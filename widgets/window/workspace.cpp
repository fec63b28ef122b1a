#include "widgets/window/workspace.h"

#include "widgets/panels/baselines_panel.h"
#include "widgets/panels/curves_plot.h"
#include "widgets/panels/distributions_view.h"
#include "widgets/panels/errors_view.h"
#include "widgets/panels/metrics_panel.h"
#include "widgets/panels/point_gallery.h"
#include "widgets/panels/point_panel.h"
#include "widgets/panels/points_table.h"
#include "widgets/panels/quality_view.h"
#include "widgets/panels/row_panel.h"
#include "widgets/panels/rows_view.h"
#include "widgets/panels/view_bar.h"
#include "widgets/stage/stage_view.h"
#include <QStackedWidget>

namespace icd {
namespace {

/// So that a small screen scrolls the panel, rather than forcing the window to be taller.
QWidget* scrollable(QWidget* panel)
{
    auto* area = new QScrollArea;
    area->setWidget(panel);
    area->setWidgetResizable(true);
    area->setFrameShape(QFrame::NoFrame);
    area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    area->setFocusPolicy(Qt::NoFocus);
    area->setMinimumWidth(panel->minimumSizeHint().width() + 16);
    return area;
}

} // namespace

QString modelCaption(const RunInfo& info)
{
    return qs(fmt::format("{}{}{}{}", info.modelTitle, info.device.isCpu() ? " · CPU" : " · GPU",
                          info.attribution.empty() ? "" : " · ", info.attribution));
}

Workspace::Workspace(RunController& controller, QWidget* settingsPanel)
    : m_settings(scrollable(settingsPanel)), m_middle(new QSplitter(Qt::Vertical)), m_tabs(new QTabWidget),
      m_table(new PointsTable(controller))
{
    m_tabs->setDocumentMode(true);
    m_tabs->addTab(makeStagePage(controller), "Stage");
    m_tabs->addTab(new PointGallery(controller), "Points");
    m_tabs->addTab(new RowsView(controller), "Rows");
    m_tabs->addTab(new DistributionsView(controller), "Distributions");
    auto* quality = new QStackedWidget;
    quality->addWidget(new QualityView(controller));
    quality->addWidget(new ErrorsView(controller));
    m_tabs->addTab(quality, "Decisions");
    connect(&controller, &RunController::runChanged, quality, [this, quality, &controller] {
        const bool isRegression = controller.frame().info && controller.frame().info->data->training.isRegression();
        quality->setCurrentIndex(isRegression ? 1 : 0);
        m_tabs->setTabText(m_tabs->indexOf(quality), isRegression ? "Errors" : "Decisions");
    });
    describeControl(m_tabs->tabBar(), "Views", "Other views of the same points (V).");
    m_tabs->tabBar()->setFocusPolicy(Qt::TabFocus);
    m_middle->addWidget(m_tabs);
    m_middle->addWidget(m_table);
    m_middle->setChildrenCollapsible(false);
    m_middle->setSizes({720, 280});

    addWidget(m_settings);
    addWidget(m_middle);
    addWidget(makeSideColumn(controller));
    setChildrenCollapsible(false);
    setStretchFactor(1, 1);
    setSizes({220, 760, 320});
    showPanels({});
    connect(m_tabs, &QTabWidget::currentChanged, &controller,
            [&controller](int tab) { controller.setStageVisible(tab == 0); });
}

void Workspace::showPanels(const Panels& panels)
{
    m_settings->setVisible(panels.settings);
    m_table->setVisible(panels.table);
    m_modelName->setVisible(panels.presenting);
    m_point->showValues(!panels.presenting);
    m_panels = panels;
    makeRoom();
    for (QWidget* detail : std::initializer_list<QWidget*>{m_tabs->tabBar(), m_viewBar})
        detail->setVisible(panels.details);
    if (!panels.details)
        m_tabs->setCurrentIndex(0);
}

void Workspace::makeRoom()
{
    m_welcome->setVisible(!m_panels.details && !m_panels.presenting && !m_showsSelection);
    m_curves->setVisible(m_panels.details && !m_showsSelection);
}

void Workspace::showNextTab()
{
    m_tabs->setCurrentIndex((m_tabs->currentIndex() + 1) % m_tabs->count());
}

QVariantList Workspace::dividers() const
{
    return {saveState(), m_middle->saveState()};
}

void Workspace::setDividers(const QVariantList& saved)
{
    restoreState(saved.value(0).toByteArray());
    m_middle->restoreState(saved.value(1).toByteArray());
}

QWidget* Workspace::makeStagePage(RunController& controller)
{
    m_viewBar = new ViewBar(controller);
    m_stage = new StageView(controller, StageView::Side::Main);
    auto* baseline = new StageView(controller, StageView::Side::Baseline);
    auto* stages = new QHBoxLayout;
    for (QWidget* stage : std::initializer_list<QWidget*>{m_stage, baseline}) {
        stage->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
        stages->addWidget(stage, 1);
    }
    baseline->hide();
    connect(&controller, &RunController::frameChanged, baseline,
            [baseline, &controller] { baseline->setVisible(controller.frame().baseline.snapshot != nullptr); });

    auto* page = new QWidget;
    auto* column = new QVBoxLayout(page);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(0);
    column->addWidget(m_viewBar);
    column->addLayout(stages, 1);
    return page;
}

QWidget* Workspace::makeSideColumn(RunController& controller)
{
    m_curves = new CurvesPlot(controller);
    m_curves->setMaximumHeight(330);
    auto* side = new QWidget;
    // Or the window would grow to hold it in a presenter's font, and stay that tall.
    side->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Ignored);
    auto* column = new QVBoxLayout(side);
    column->addWidget(new MetricsPanel(controller));
    column->addWidget(new BaselinesPanel(controller));
    m_welcome = plainLabel(
        "The shading is what a frozen network predicts from the few large points alone. Press play, and they "
        "move until they stand for all the small rows.\n\nYou can drag a point at any time, or drop in a CSV of your "
        "own.",
        true);
    m_welcome->setContentsMargins(0, 14, 0, 0);
    column->addWidget(m_welcome);
    column->addWidget(m_curves, 100);
    column->addWidget(m_point = new PointPanel(controller), 100);
    column->addWidget(new RowPanel(controller), 100);
    column->addStretch(1);
    connect(&controller, &RunController::frameChanged, this, [this, &controller] {
        const ViewRequest& view = controller.view();
        // A point of two columns leaves room for the curves.
        m_showsSelection = view.selected >= 0 ? view.plane.columns() > 2 : view.row >= 0;
        makeRoom();
    });
    QLabel* modelName = plainLabel({}, true);
    column->addWidget(m_modelName = modelName);
    connect(&controller, &RunController::runChanged, modelName, [modelName, &controller] {
        if (controller.frame().info)
            modelName->setText(modelCaption(*controller.frame().info));
    });
    return side;
}

} // namespace icd
