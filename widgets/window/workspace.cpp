#include "widgets/window/workspace.h"

#include "widgets/panels/baselines_panel.h"
#include "widgets/panels/curves_plot.h"
#include "widgets/panels/edit_outcome_bar.h"
#include "widgets/panels/point_panel.h"
#include "widgets/panels/row_panel.h"
#include "widgets/panels/score_panel.h"
#include "widgets/panels/selection_panel.h"
#include "widgets/panels/summary_panel.h"
#include "widgets/panels/view_bar.h"
#include "widgets/stage/stage_view.h"
#include "widgets/style/icons.h"
#include "widgets/views/errors_view.h"
#include "widgets/views/findings_view.h"
#include "widgets/views/points_table.h"
#include "widgets/views/quality_view.h"
#include "widgets/views/rows_view.h"
#include "widgets/views/runs_view.h"
#include "widgets/views/slices_view.h"
#include <QTabBar>

namespace icd {

namespace {

enum SidePanel : std::uint8_t {
    NothingBeside,
    WelcomeBeside,
    CurveBeside,
    SummaryBeside,
    PointBeside,
    RowBeside,
    SelectionBeside
};

constexpr int sideWidth = 19; // In lines.

} // namespace

QString modelCaption(const RunInfo& info)
{
    return qs(fmt::format("{}{}{}{}", info.modelTitle, info.device.isCpu() ? " · CPU" : " · GPU",
                          info.attribution.empty() ? "" : " · ", info.attribution));
}

Workspace::Workspace(RunController& controller, QWidget* settingsPanel, QMenu* layers)
    : m_controller(controller), m_settings(scrollable(settingsPanel)), m_tabs(new QTabWidget)
{
    m_tabs->setDocumentMode(true);
    m_tabs->addTab(new FindingsView(controller), iconOf(Symbol::Findings), "Findings");
    m_tabs->addTab(makeStagePage(layers), iconOf(Symbol::Stage), "Stage");
    m_tabs->addTab(new SlicesView(controller), iconOf(Symbol::Slices), "Slices");
    m_tabs->addTab(new RowsView(controller), iconOf(Symbol::Rows), "Rows");
    m_tabs->addTab(makeQualityPage(), iconOf(Symbol::Errors), "Decisions");
    m_tabs->addTab(new RunsView(controller, [this](const std::string& model) { emit downloadRequested(model); }),
                   iconOf(Symbol::Runs), "Runs");
    m_tabs->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    m_tabs->setMinimumSize(320, 240);
    describeControl(m_tabs->tabBar(), "Views", "Other views of the same points (V).");
    m_tabs->tabBar()->setFocusPolicy(Qt::TabFocus);
    m_tabs->tabBar()->setExpanding(false);

    addWidget(m_settings);
    addWidget(m_tabs);
    addWidget(makeSideColumn());
    setChildrenCollapsible(false);
    setStretchFactor(1, 1);
    setSizes({220, 760, sideWidth * fontMetrics().height()});
    showPanels({});

    connect(m_tabs, &QTabWidget::currentChanged, this, [this] {
        m_controller.setStageVisible(view() == View::Stage);
        chooseSidePanel();
        emit viewChanged();
    });
    connect(&controller, &RunController::stageWanted, this, [this] { showView(View::Stage); });
    connect(&controller, &RunController::frameChanged, this, &Workspace::chooseSidePanel);
}

void Workspace::showPanels(const Panels& panels)
{
    m_panels = panels;
    m_settings->setVisible(panels.settings);
    m_table->setVisible(panels.table);
    m_modelName->setVisible(panels.presenting);
    m_point->showValues(!panels.presenting);
    m_scores->showDetails(panels.details);
    for (QWidget* detail : std::initializer_list<QWidget*>{m_tabs->tabBar(), m_viewBar})
        detail->setVisible(panels.details);
    if (!panels.details)
        showView(View::Stage);
    chooseSidePanel();
}

void Workspace::showView(View view)
{
    m_tabs->setCurrentIndex(static_cast<int>(view));
}

void Workspace::showNextView()
{
    if (m_panels.details)
        m_tabs->setCurrentIndex((m_tabs->currentIndex() + 1) % m_tabs->count());
}

QVariantList Workspace::dividers() const
{
    return {saveState(), m_stageAndTable->saveState()};
}

void Workspace::setDividers(const QVariantList& saved)
{
    for (const auto& [splitter, state] :
         {std::pair<QSplitter*, QVariant>(this, saved.value(0)), {m_stageAndTable, saved.value(1)}}) {
        splitter->restoreState(state.toByteArray());
        splitter->setHandleWidth(-1); // The style's, which a saved state would overrule.
    }
}

void Workspace::chooseSidePanel()
{
    const ViewRequest& asked = m_controller.view();
    const SidePanel unselected = view() != View::Stage ? SummaryBeside
                                 : m_panels.details    ? CurveBeside
                                 : m_panels.presenting ? NothingBeside
                                                       : WelcomeBeside;
    m_side->setCurrentIndex(asked.selected >= 0 ? PointBeside
                            : asked.row >= 0    ? RowBeside
                            : asked.selection   ? SelectionBeside
                                                : unselected);
    m_summary->showWeakSlices(view() != View::Slices);
}

QWidget* Workspace::makeStagePage(QMenu* layers)
{
    m_viewBar = new ViewBar(m_controller, layers);
    m_stage = new StageView(m_controller, StageView::Side::Main);
    auto* baseline = new StageView(m_controller, StageView::Side::Baseline);
    auto* stages = new QHBoxLayout;
    for (QWidget* stage : std::initializer_list<QWidget*>{m_stage, baseline}) {
        stage->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
        stages->addWidget(stage, 1);
    }
    baseline->hide();
    connect(&m_controller, &RunController::frameChanged, baseline,
            [this, baseline] { baseline->setVisible(m_controller.frame().baseline.snapshot != nullptr); });

    auto* page = new QWidget;
    auto* column = new QVBoxLayout(page);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(0);
    column->addWidget(m_viewBar);
    column->addLayout(stages, 1);
    m_stageAndTable = new QSplitter(Qt::Vertical);
    m_stageAndTable->addWidget(page);
    m_stageAndTable->addWidget(m_table = new PointsTable(m_controller, "Distilled rows"));
    m_stageAndTable->setChildrenCollapsible(false);
    m_stageAndTable->setSizes({720, 280});
    return m_stageAndTable;
}

QWidget* Workspace::makeQualityPage()
{
    auto* page = new QStackedWidget;
    page->addWidget(new QualityView(m_controller));
    page->addWidget(new ErrorsView(m_controller));
    connect(&m_controller, &RunController::runChanged, page, [this, page] {
        const bool isRegression = m_controller.frame().info && m_controller.frame().info->data->training.isRegression();
        page->setCurrentIndex(isRegression ? 1 : 0);
        m_tabs->setTabText(m_tabs->indexOf(page), isRegression ? "Errors" : "Decisions");
    });
    return page;
}

QWidget* Workspace::makeSideColumn()
{
    QLabel* welcome =
        plainLabel("The shading is what a network predicts from the few large points alone.\n\nPress play, and they "
                   "move until they stand "
                   "for all the small rows. You can drag one at any time.\n\nThen drop in a table of your own.");
    welcome->setAlignment(Qt::AlignTop);
    auto* curves = new CurvesPlot(m_controller);
    curves->setMaximumHeight(15 * fontMetrics().height());
    auto* curvePage = new QWidget;
    auto* aboveSpace = new QVBoxLayout(curvePage);
    aboveSpace->setContentsMargins(0, 0, 0, 0);
    aboveSpace->addWidget(curves, 100);
    aboveSpace->addStretch(1);
    m_summary = new SummaryPanel(m_controller, [this] { emit columnsRequested(); });
    m_point = new PointPanel(m_controller);
    m_side = new QStackedWidget;
    m_side->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    for (QWidget* panel : std::initializer_list<QWidget*>{new QWidget, welcome, curvePage, m_summary, m_point,
                                                          new RowPanel(m_controller), new SelectionPanel(m_controller)})
        m_side->addWidget(panel);

    auto* side = new QWidget;
    // Or the window would grow to hold it in a presenter's font, and stay that tall.
    side->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Ignored);
    auto* column = new QVBoxLayout(side);
    column->setContentsMargins(16, 12, 14, 6);
    column->addWidget(m_scores = new ScorePanel(m_controller));
    column->addSpacing(10);
    column->addWidget(m_side, 1);
    column->addWidget(new BaselinesPanel(m_controller));
    column->addWidget(new EditOutcomeBar(m_controller));
    QLabel* modelName = plainLabel({}, true);
    column->addWidget(m_modelName = modelName);
    connect(&m_controller, &RunController::runChanged, modelName, [this, modelName] {
        if (m_controller.frame().info)
            modelName->setText(modelCaption(*m_controller.frame().info));
    });
    return side;
}

} // namespace icd
