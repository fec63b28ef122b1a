#pragma once

#include "core/desktop/session/frame.h"

namespace icd {

/// Keeps what the views ask of the findings in step with the selection and the decision. An old answer stays up until
/// a new one is ready.
class Slicer {
public:
    /// All that its answers depend on.
    struct Scope {
        const ViewRequest& view;
        const Decision& decision;
        const std::shared_ptr<const Findings>& findings; ///< May be null.
        const std::shared_ptr<const Answers>& beforeEdit;
    };

    /// Does one piece of work. False if there is none.
    bool work(const Scope& scope, const StopToken& stop);
    void describe(Frame& frame) const;

private:
    /// A value, and what it was made from.
    template <typename Value, typename... Key>
    struct Derived {
        std::shared_ptr<const Value> value;
        std::optional<std::tuple<Key...>> key;

        /// False if it was up to date.
        bool update(const std::function<Value()>& make, bool isWanted, const Key&... from)
        {
            if (!isWanted) {
                *this = {};
                return false;
            }
            if (key == std::tie(from...))
                return false;
            value = std::make_shared<const Value>(make());
            key.emplace(from...);
            return true;
        }
    };
    using Of = std::shared_ptr<const Findings>;

    Derived<Binning, std::shared_ptr<const Dataset>, int> m_colouring;
    Derived<Focus, Of, Decision, Selection> m_focus;
    Derived<Weaknesses, Of, Decision, std::shared_ptr<const Answers>> m_weaknesses;
    Derived<std::vector<Slice>, Of, Decision, int> m_slices;
    Derived<RowList, std::shared_ptr<const Dataset>, Of, Decision, Selection, RowQuery> m_rowList;
};

} // namespace icd
