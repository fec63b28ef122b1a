#pragma once

#include "core/findings/findings.h"
#include "core/pipeline/errand.h"
#include <deque>
#include <list>

namespace icd {

/// Makes findings on a thread of its own, so that the mouse neither waits for them nor starts them again. It remembers
/// the last few.
class Analyst {
public:
    struct Analysis {
        std::shared_ptr<const Findings> findings = {}; ///< Null if they could not be made.
        std::shared_ptr<const Answers> beforeEdit = {};
    };

    /// What is to be analysed: a step of a run, and if that is an edit, the points before it.
    struct Question {
        std::shared_ptr<const Dataset> data;
        NamedModel model;
        SnapshotPtr snapshot;
        SnapshotPtr beforeEdit = {};
    };

    /// Empty until it is ready, so ask again. Another question takes its place. It throws once what the work threw.
    std::optional<Analysis> ask(const Question& question, const std::function<SavedRun()>& run);
    /// Gives up any work, without waiting for it.
    void drop();

private:
    std::deque<std::pair<Question, Analysis>> m_known;
    std::optional<Question> m_asked;
    std::list<Errand<Analysis>> m_errands; ///< If a question is asked, the last is its own. Others are ending.
};

} // namespace icd
