#pragma once

#include "core/desktop/session/frame.h"

namespace icd {

/// Answers the window's two questions about the points on show: what they are, and why a row gets its prediction.
/// An old answer stays up until a new one is ready.
class Inspector {
public:
    /// What it works from. All of it belongs to one snapshot.
    struct Scope {
        const Run& run;
        const Overview& overview;
        const ViewRequest& view;
        const Context& context;
        const Predict& predict;
    };

    /// The points or the decision have changed.
    void outdate(bool isResized);
    void request(const ViewRequest& old, const ViewRequest& view);

    bool owesExplanation(const ViewRequest& view) const { return view.row >= 0 && !m_explanationIsFresh; }
    void explainRow(const Scope& scope, const StopToken& stop);
    bool owesCards(const ViewRequest& view) const { return !view.cardsInView.empty() && !m_cardsAreFresh; }
    void makeCards(const Scope& scope, const StopToken& stop);
    /// Does a short piece of the work that waits until the run rests. False if there is none.
    bool refine(const Scope& scope, const StopToken& stop);

    void describe(Frame& frame) const;

private:
    bool measureNeed(const Scope& scope, const StopToken& stop);

    std::shared_ptr<const RowExplanation> m_explanation;
    bool m_explanationIsFresh = false;
    std::shared_ptr<const std::vector<PointCard>> m_cards;
    bool m_cardsAreFresh = false;
    bool m_countsAreFresh = false;
    std::optional<double> m_loss; ///< With every point, on the rows that a need is measured on.
    std::shared_ptr<const Importance> m_importance;
    Importance m_importanceSoFar;
    std::shared_ptr<const Answers> m_selectionAnswers;
};

} // namespace icd
