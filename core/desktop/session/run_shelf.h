#pragma once

#include "core/desktop/session/frame.h"
#include "core/desktop/session/undo_stack.h"

namespace icd {

/// The runs on the open table that have made way for another.
class RunShelf {
public:
    struct Entry {
        Memento memento;
        std::optional<std::shared_ptr<const Findings>> findings =
            {}; ///< Of its step on show, once they have been tried.
        bool hasUnsavedEdits = false;
    };

    /// Beyond a bound on their number, it forgets the oldest that has no unsaved edits.
    void put(Entry entry);
    /// Empty if it is not there.
    std::optional<Entry> take(int id);
    const Entry* find(int id) const;
    /// Forgets the runs on any other table.
    void keepOnly(const std::shared_ptr<const Table>& table);
    /// Its id, or -1.
    int firstWithUnsavedEdits() const;
    /// Null if all have their findings.
    Entry* nextToAnalyse();

    /// With the `open` run among the others, and set against the one that is `wished`, or else the latest.
    ShelfView viewOf(const Entry& open, int wished, const StopToken& stop) const;

private:
    std::vector<Entry> m_entries;
};

/// The same request at a few sizes around that of `run`.
std::vector<Request> requestsOfOtherSizes(const Run& run);

} // namespace icd
