#include "widgets/views/comparison_view.h"

#include "core/findings/finding_table.h"
#include "widgets/style/theme.h"
#include <QHeaderView>

namespace icd {

ComparisonView::ComparisonView(RunController& controller)
    : RunView(controller), m_title(keyLabel()), m_matchesKey(keyLabel()),
      m_disagreeing(
          pushButton("Select the rows on which they differ",
                     "Those that get another class, or a number that is a quarter of the label's spread away.")),
      m_beside(pushButton("Side by side on the stage", "Show both runs on the same map.")),
      m_matchesView(new TableView(&m_matches, "Matched points",
                                  "Each point of the open run, and the compared run's whose group is most like its "
                                  "own. Click one to select its rows."))
{
    auto* differences = new TableView(&m_differences, "Paired differences",
                                      "On the same held-out rows. A difference whose interval leaves out 0 is shaded.");
    for (TableView* table : {differences, m_matchesView}) {
        table->setSelectionMode(QAbstractItemView::NoSelection);
        table->setFrameShape(QFrame::NoFrame);
        table->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    }
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(0, 6, 0, 0);
    grid->setHorizontalSpacing(24);
    grid->addLayout(headingRow("Compared", m_title), 0, 0);
    grid->addLayout(headingRow("Matched points", m_matchesKey), 0, 1);
    grid->addWidget(differences, 1, 0);
    grid->addWidget(m_disagreeing, 2, 0);
    grid->addWidget(m_beside, 3, 0);
    grid->addWidget(m_matchesView, 1, 1, 3, 1);
    grid->setRowStretch(1, 1);
    grid->setColumnStretch(0, 4);
    grid->setColumnStretch(1, 5);

    connect(m_disagreeing, &QPushButton::clicked, this, [this, &controller] {
        if (const std::shared_ptr<const ShelfView> shelf = frame().shelf; shelf && shelf->comparison)
            controller.selectRows(shelf->comparison->disagreeing, "The two runs differ");
    });
    connect(m_beside, &QPushButton::clicked, this, [&controller] { controller.setBaseline(Baseline::ComparedRun); });
    connect(m_matchesView, &QTableView::clicked, this, [this, &controller](const QModelIndex& cell) {
        if (const int point = m_points.at(cell.row()); m_shelf == frame().shelf)
            controller.selectRows(m_shelf->find(m_shelf->open)->findings->groups[point],
                                  QString("The group of point %1").arg(point + 1));
    });
}

void ComparisonView::follow()
{
    if (!hasChanged({frame().shelf}))
        return;
    m_shelf = frame().shelf;
    const bool isReady = m_shelf && m_shelf->comparison;
    m_disagreeing->setEnabled(isReady && !m_shelf->comparison->disagreeing.empty());
    m_beside->setEnabled(isReady);
    if (!isReady) {
        m_title->setText("Add a run above, or change a setting, to have two to compare.");
        m_matchesKey->clear();
        m_disagreeing->setText(m_disagreeing->accessibleName());
        m_differences.setContents({}, 0, {});
        m_matches.setContents({}, 0, {});
        return;
    }
    const RunComparison& found = *m_shelf->comparison;
    m_title->setText(qs(fmt::format("With {}, on {}", m_shelf->find(m_shelf->compared)->title,
                                    counted(found.scoredRows, "held-out row"))));
    m_disagreeing->setText(qs(fmt::format("Select the {} of {} on which they differ", found.disagreeing.size(),
                                          counted(found.answeredRows, "row"))));
    listDifferences(*m_shelf->find(m_shelf->open)->findings);
    listMatches(m_shelf->find(m_shelf->open)->findings);
}

void ComparisonView::listDifferences(const Findings& own)
{
    const PairedScores scores = m_shelf->comparison->scores;
    m_differences.setContents(
        {"score", "open", "other", "difference", "95% interval"}, static_cast<int>(scores.own.metrics().size()),
        [scores, data = own.data, rows = m_shelf->comparison->scoredRows](int row, int column) -> TextTableModel::Cell {
            const Metric& metric = scores.own.metrics()[row];
            const auto textOf = [&](const Scores& some) { return qs(metricText(data->encoding, some, metric, rows)); };
            const ScoreIntervals& gain = scores.gainIntervals;
            if (column == 0)
                return {metric.title};
            const bool isClear = column >= 3 && (gain.low[metric] > 0 || gain.high[metric] < 0);
            return {QStringList{textOf(scores.own), textOf(scores.others), textOf(scores.own - scores.others),
                                textOf(gain.low) + " to " + textOf(gain.high)}[column - 1],
                    0,
                    {},
                    isClear ? withOpacity(Look::current().accent, 0.25F) : QColor()};
        });
}

void ComparisonView::listMatches(const std::shared_ptr<const Findings>& own)
{
    const std::vector<PointMatch>& matches = m_shelf->comparison->matches;
    m_points = indices(static_cast<int>(matches.size()));
    std::ranges::stable_sort(m_points, std::greater(), [&](int point) { return own->groups[point].size(); });
    const auto alike = std::ranges::count_if(
        matches, [](const PointMatch& match) { return match.overlap >= PointMatch::leastOverlapOfSame; });
    m_matchesKey->setText(qs(fmt::format("{} of {} share half of their rows with one of the other run's", alike,
                                         counted(std::ssize(matches), "group"))));

    QStringList headings{"point", "its group", "rows", "match", "shared"};
    if (m_shelf->otherSeeds > 0)
        headings << "other seeds";
    m_matches.setContents(headings, static_cast<int>(m_points.size()),
                          [own, shelf = m_shelf, points = m_points](int row, int column) -> TextTableModel::Cell {
                              const int point = points[row];
                              const PointMatch& match = shelf->comparison->matches[point];
                              const auto rows = static_cast<double>(own->result.summaries[point].rows);
                              const double recurring = 1.0 * shelf->recurrences[point] / std::max(1, shelf->otherSeeds);
                              return TextTableModel::cellOf(std::array<FindingCell, 6>{
                                  {{fmt::to_string(point + 1), point},
                                   {own->result.summaries[point].description},
                                   {decimalText(rows, 0), rows},
                                   {match.point < 0 ? "–" : fmt::to_string(match.point + 1), match.point},
                                   {decimalText(100 * match.overlap, 0) + "%", match.overlap, match.overlap},
                                   {fmt::format("in {} of {}", shelf->recurrences[point], shelf->otherSeeds), recurring,
                                    recurring}}}.at(column));
                          });
    m_matchesView->horizontalHeader()->setSectionResizeMode(1, QHeaderView::Stretch);
}

} // namespace icd
