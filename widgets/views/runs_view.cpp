#include "widgets/views/runs_view.h"

#include "core/findings/finding_table.h"
#include "widgets/style/marks.h"
#include "widgets/views/comparison_view.h"
#include <QAction>

namespace icd {

namespace {

double validationScoreOf(const ShelvedRun& run)
{
    return run.findings && run.findings->snapshot->validation ? run.findings->snapshot->validation->primary()
                                                              : undefinedScore;
}

std::string otherBuiltInModel(const RunInfo& info)
{
    return info.modelName == voteModelName || !info.settings.isBest() ? modelFor(automaticModel, info.data->training)
                                                                      : voteModelName;
}

/// Chosen on validation rows, which leaves the test rows to judge the choice.
QString fewestPointsText(const std::vector<ShelvedRun>& runs)
{
    const auto sizeOf = [](const ShelvedRun& run) { return run.findings->points().size(); };
    if (runs.empty() ||
        std::ranges::all_of(runs, [&](const ShelvedRun& run) { return sizeOf(run) == sizeOf(runs[0]); }))
        return {};
    const double best = validationScoreOf(std::ranges::max(runs, {}, validationScoreOf));
    const ShelvedRun fewest = std::ranges::min(runs, {}, [&](const ShelvedRun& run) {
        return std::pair(validationScoreOf(run) < best - tieWidth, sizeOf(run));
    });
    return qs(fmt::format("{} come within {} of the best {} on validation rows.", counted(sizeOf(fewest), "point"),
                          tieWidth, fewest.scores.primaryName()));
}

} // namespace

RunsView::RunsView(RunController& controller, const std::function<void(const std::string&)>& download)
    : RunView(controller), m_key(keyLabel()), m_fewest(keyLabel()),
      m_table(
          new TableView(&m_runs, "Runs", "Click a run to compare it with the open one, or double-click to open it.")),
      m_sizes(described(new ThemedPlot, "Sizes", "Each run's score on validation rows, against its number of points."))
{
    m_fewest->setObjectName("Fewest points");
    m_table->setSelectionMode(QAbstractItemView::NoSelection);
    m_table->setFrameShape(QFrame::NoFrame);

    m_sizes->xAxis->setScaleType(QCPAxis::stLogarithmic);
    m_sizes->xAxis->setLabel("points");
    m_sizes->yAxis->ticker()->setTickCount(3);
    auto* comparison = new ComparisonView(controller);
    for (QWidget* part : std::initializer_list<QWidget*>{m_table, m_sizes, comparison})
        part->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    keepRoomOf(m_sizes);

    auto* shelf = new QGridLayout;
    shelf->setHorizontalSpacing(24);
    shelf->addLayout(headingRow("Runs", m_key), 0, 0);
    shelf->addWidget(m_fewest, 0, 1);
    shelf->addWidget(m_table, 1, 0);
    shelf->addWidget(m_sizes, 1, 1);
    shelf->setColumnStretch(0, 3);
    shelf->setColumnStretch(1, 2);
    shelf->setRowStretch(1, 1);
    QVBoxLayout* column = paperLayout(this);
    column->addLayout(makeButtons(download));
    column->addSpacing(6);
    column->addLayout(shelf, 2);
    column->addWidget(comparison, 3);

    const auto send = [this, &controller](const QModelIndex& index, void (Workbench::*action)(int)) {
        if (const ShelvedRun* run = runAt(index))
            controller.session().send([id = run->id, action](Workbench& bench) { (bench.*action)(id); });
    };
    connect(m_table, &QTableView::clicked, this, [this, &controller](const QModelIndex& index) {
        if (const ShelvedRun* run = runAt(index); run != nullptr && run->id != m_shelf->open)
            controller.changeView([&](ViewRequest& view) { view.comparedRun = run->id; });
    });
    connect(m_table, &QTableView::activated, this,
            [send](const QModelIndex& index) { send(index, &Workbench::openShelved); });
    m_table->addAction("&Open this run", this,
                       [this, send] { send(m_table->currentIndex(), &Workbench::openShelved); });
    m_table->addAction("&Forget this run", this,
                       [this, send] { send(m_table->currentIndex(), &Workbench::forgetShelved); });
    connect(&controller, &RunController::runChanged, this, &RunsView::labelButtons);
}

QLayout* RunsView::makeButtons(const std::function<void(const std::string&)>& download)
{
    auto* row = new QHBoxLayout;
    const auto add = [&](const QString& text, const QString& tip, const std::function<void()>& effect) {
        QPushButton* button = pushButton(text, tip);
        connect(button, &QPushButton::clicked, this, effect);
        row->addWidget(button);
        return button;
    };
    row->addWidget(headingLabel("Add"));
    const CatalogueEntry& offered = *findEntry(offeredModel);
    m_published = add(qs(offered.title),
                      qs(fmt::format("A run with the published model, which is downloaded if need be. Licence: {}.",
                                     offered.licence)),
                      [this, download] {
                          if (findWeights(*findEntry(offeredModel)).empty())
                              download(offeredModel);
                          else
                              controller().tryModel(offeredModel);
                      });
    m_builtIn = add("Another model", "A run with another of the built-in models.",
                    [this] { controller().tryModel(otherBuiltInModel(*frame().info)); });
    add("Other seeds", "Three runs from other starts, to see which groups recur.",
        [this] { controller().tryOtherSeeds(); });
    add("Other sizes", "Runs with fewer points and with more, to see how few will do (W).",
        [this] { controller().tryOtherSizes(); });
    add("Rivals", "Train XGBoost, a random forest and other contexts on the same split (C).",
        [this] { controller().fitBaselines(); });
    row->addStretch();
    return row;
}

void RunsView::labelButtons()
{
    if (!frame().info)
        return;
    const CatalogueEntry& offered = *findEntry(offeredModel);
    m_published->setText(qs(findWeights(offered).empty()
                                ? fmt::format("{} (a download of {} MB)", offered.title, offered.bytes / 1'000'000)
                                : offered.title));
    m_builtIn->setText("The model " + qs(otherBuiltInModel(*frame().info)));
}

const ShelvedRun* RunsView::runAt(const QModelIndex& index) const
{
    return m_shelf && index.isValid() && index.row() < std::ssize(m_shelf->runs) ? &m_shelf->runs[index.row()]
                                                                                 : nullptr;
}

void RunsView::follow()
{
    if (frame().shelf && hasChanged({frame().shelf})) {
        m_shelf = frame().shelf;
        listRuns();
        plotSizes();
    }
    const int waiting = frame().waitingRuns;
    m_key->setText(waiting > 0 ? QString("%1 more to come").arg(waiting)
                   : m_shelf && m_shelf->scoredRows > 0
                       ? qs("On the same " + counted(m_shelf->scoredRows, "held-out row"))
                       : "");
}

void RunsView::listRuns()
{
    const std::shared_ptr<const Dataset> data = frame().info->data;
    const std::span<const Metric> metrics = metricsOf(data->training.task());
    const std::array shown{metrics[0], metrics[2]};
    m_runs.setContents(
        {"run", "", shown[0].title, shown[1].title}, static_cast<int>(m_shelf->runs.size()),
        [=, shelf = m_shelf](int row, int column) -> TextTableModel::Cell {
            const ShelvedRun& run = shelf->runs[row];
            const Look look = Look::current();
            const QColor ground = run.id == shelf->open       ? withOpacity(look.accent, 0.2F)
                                  : run.id == shelf->compared ? withOpacity(look.faint, 0.15F)
                                                              : QColor();
            if (column == 0)
                return {qs(run.title), {}, {}, ground};
            if (column == 1)
                return {run.id == shelf->open       ? "open"
                        : run.id == shelf->compared ? "compared"
                        : run.hasSameSplit          ? ""
                                                    : "another split",
                        {},
                        {},
                        ground};
            return {run.findings ? qs(metricText(data->encoding, run.scores, shown.at(column - 2), shelf->scoredRows))
                                 : "…",
                    0,
                    {},
                    ground};
        });
    m_table->fitColumns();
}

void RunsView::plotSizes()
{
    std::vector<ShelvedRun> runs = m_shelf->runs;
    std::erase_if(runs, [](const ShelvedRun& run) { return !run.hasSameSplit || std::isnan(validationScoreOf(run)); });
    m_fewest->setText(fewestPointsText(runs));
    m_sizes->setVisible(!m_fewest->text().isEmpty());
    m_sizes->clearPlottables();
    const Look look = Look::current();
    QCPGraph* others = m_sizes->addGraph();
    QCPGraph* open = m_sizes->addGraph();
    const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
    for (const ShelvedRun& run : runs) {
        const int points = run.findings->points().size();
        (run.id == m_shelf->open ? open : others)->addData(points, validationScoreOf(run));
        if (std::ranges::none_of(ticker->ticks().keys(),
                                 [&](double tick) { return std::abs(std::log(tick / points)) < 0.3; }))
            ticker->addTick(points, QString::number(points));
        m_sizes->yAxis->setLabel(qs("validation " + run.scores.primaryName()));
    }
    for (QCPGraph* marks : {others, open}) {
        marks->setLineStyle(QCPGraph::lsNone);
        marks->setScatterStyle(plotMark(0, marks == open ? look.accent : look.faint));
    }
    m_sizes->xAxis->setTicker(ticker);
    m_sizes->rescaleAxes();
    m_sizes->xAxis->setRange(m_sizes->xAxis->range().lower / 1.3, m_sizes->xAxis->range().upper * 1.3);
    const QCPRange scores = m_sizes->yAxis->range();
    m_sizes->yAxis->setRange(scores.lower - 0.02, std::min(1.01, scores.upper + 0.02));
    m_sizes->replot(QCustomPlot::rpQueuedReplot);
}

} // namespace icd
