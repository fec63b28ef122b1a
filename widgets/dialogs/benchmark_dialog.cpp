#include "widgets/dialogs/benchmark_dialog.h"

#include "core/compare/benchmark/report.h"
#include "core/compare/benchmark/trend_svg.h"
#include "widgets/style/controls.h"
#include "widgets/style/text_table_model.h"
#include "widgets/style/themed_plot.h"

namespace icd {
namespace {

QTableView* gridView(const TextGrid& grid, const QString& name, const QString& tip, QWidget* parent)
{
    const QStringList headings = qs(grid[0]);
    auto* model = new TextTableModel(parent);
    model->setContents(headings, static_cast<int>(grid.size()) - 1,
                       [grid](int row, int column) { return TextTableModel::Cell{qs(grid[row + 1][column])}; });
    QTableView* view = new TableView(model, name, tip);

    view->resizeColumnsToContents();
    return view;
}

QCPGraph* addMarks(QCustomPlot& plot, int style)
{
    QCPGraph* marks = plot.addGraph();
    marks->setLineStyle(QCPGraph::lsNone);
    marks->setPen(QPen(Look::current().classColour(style))); // Which outlines the marks.
    marks->setScatterStyle(plotMark(style, Look::current().classColour(style)));
    return marks;
}

ThemedPlot* trendPlot(const std::vector<Trend>& trends)
{
    auto* plot = described(new ThemedPlot, "Trend",
                           "One mark for each table. A falling line means falling behind XGBoost as tables grow.");
    plot->xAxis->setScaleType(QCPAxis::stLogarithmic);
    const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
    for (int rows = 1; rows <= 100'000'000; rows *= 10) {
        for (const int digit : {1, 2, 5})
            ticker->addTick(digit * rows, QString::number(digit * rows));
    }
    plot->xAxis->setTicker(ticker);
    plot->xAxis->setLabel(trendAxisAcross);
    plot->yAxis->setLabel(trendAxisUp);
    plot->showLegend(Qt::AlignBottom | Qt::AlignLeft);
    for (int style = 0; style < std::ssize(trends); ++style) {
        const Trend& trend = trends[style];
        QCPGraph* marks = addMarks(*plot, style);
        for (std::size_t table = 0; table < trend.logRows.size(); ++table)
            marks->addData(std::pow(10, trend.logRows[table]), trend.logRatios[table]);
        marks->setName(qs(trend.caption()));
        marks->addToLegend();
        QCPGraph* line = plot->addGraph();
        line->setPen(QPen(Look::current().classColour(style), 2));
        for (const double end : {std::ranges::min(trend.logRows), std::ranges::max(trend.logRows)})
            line->addData(std::pow(10, end), trend.line.at(end));
    }
    plot->rescaleAxes();
    plot->xAxis->setRange(plot->xAxis->range().lower / 1.2, plot->xAxis->range().upper * 1.2);
    const QCPRange ratios = plot->yAxis->range();
    plot->yAxis->setRange(ratios.lower - 0.3 * ratios.size(),
                          ratios.upper + 0.08 * ratios.size()); // Room for the legend.
    return plot;
}

ThemedPlot* meansPlot(const std::vector<Standing>& standings)
{
    auto* plot = described(new ThemedPlot, "Means",
                           "Each learner's mean score over the tables that it took, with its 95% bootstrap interval.");
    QCPGraph* marks = addMarks(*plot, 0);
    marks->setKeyAxis(plot->yAxis);
    marks->setValueAxis(plot->xAxis);
    auto* bars = new QCPErrorBars(plot->yAxis, plot->xAxis); // The plot owns it.
    const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
    for (int place = 0; place < std::ssize(standings); ++place) {
        const Standing& row = standings[place];
        marks->addData(place, row.means.primary());
        bars->addData(row.means.primary() - row.meanInterval.low, row.meanInterval.high - row.means.primary());
        ticker->addTick(place, qs(fmt::format("{} ({})", printable(row.learner), row.tables)));
    }
    bars->setDataPlottable(marks);
    bars->setPen(QPen(Look::current().classColour(0)));
    plot->rescaleAxes();
    plot->xAxis->scaleRange(1.1);
    plot->xAxis->setLabel(qs("mean test " + (standings.empty() ? Scores() : standings[0].means).primaryName()));
    plot->yAxis->setLabel("learner (tables)");
    plot->yAxis->setTicker(ticker);
    plot->yAxis->setRangeReversed(true);
    plot->yAxis->setRange(-0.7, static_cast<double>(standings.size()) - 0.3);
    return plot;
}

} // namespace

BenchmarkDialog::BenchmarkDialog(const BenchmarkResults& results, QWidget* parent) : QDialog(parent)
{
    setWindowTitle(qs("Benchmark of " + counted(std::ssize(results.tables), "table")));
    resize(1180, 600);
    auto* tabs = described(new QTabWidget, "Results", "The same results, in several ways.");
    const std::vector<BenchmarkResults> parts = results.byTask();
    for (const BenchmarkResults& part : parts) {
        const BenchmarkSummary summary = summarise(part);
        const auto add = [&](QWidget* page, QString title) {
            tabs->addTab(page, &part == parts.data() ? title : title.remove('&') + ", regression");
        };
        add(gridView(standingsGrid(summary), "Standings", "The paper's Table 1, and more.", this), "&Standings");
        add(meansPlot(summary.standings), "&Means");
        if (!summary.trends.empty())
            add(trendPlot(summary.trends), "By si&ze");
        add(gridView(tablesGrid(part), "Tables", "Each learner's test AUC or R² on each table.", this), "&Tables");
    }
    QPushButton* close = pushButton("Close", "Go back to the run.");
    connect(close, &QPushButton::clicked, this, &QDialog::reject);

    auto* grid = new QGridLayout(this);
    grid->addWidget(tabs, 0, 0, 1, 2);
    grid->addWidget(plainLabel(qs(fmt::format("{}{}{}", standingsNote(summarise(parts.front())),
                                              results.settings.empty() ? "" : " Options: ", results.settings)),
                               true),
                    1, 0);
    grid->addWidget(close, 1, 1, Qt::AlignBottom);
    grid->setColumnStretch(0, 1);
}

} // namespace icd
