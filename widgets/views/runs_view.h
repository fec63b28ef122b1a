#pragma once

#include "widgets/style/controls.h"
#include "widgets/style/text_table_model.h"
#include "widgets/style/themed_plot.h"
#include "widgets/views/run_view.h"

namespace icd {

/// The shelf: the runs on this table, ways to add more, and the open one against another.
class RunsView : public RunView {
public:
    /// `download` fetches a model that is not on this computer.
    RunsView(RunController& controller, const std::function<void(const std::string&)>& download);

protected:
    void follow() override;

private:
    QLayout* makeButtons(const std::function<void(const std::string&)>& download);
    void labelButtons();
    void listRuns();
    void plotSizes();
    /// Null if the table has no such line.
    const ShelvedRun* runAt(const QModelIndex& index) const;

    std::shared_ptr<const ShelfView> m_shelf;
    QPushButton* m_published = nullptr;
    QPushButton* m_builtIn = nullptr;
    QLabel* m_key;
    QLabel* m_fewest;
    TextTableModel m_runs;
    TableView* m_table;
    ThemedPlot* m_sizes;
};

inline constexpr const char* offeredModel = "tabpfn-v2";

} // namespace icd
