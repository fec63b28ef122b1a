#pragma once

#include "core/pipeline/run.h"

#include <deque>
#include <utility>

namespace icd {

/// Where a run's starting point comes from, which decides when there is work to lose.
enum class Origin : std::uint8_t {
    Example, ///< Never: it can be made again in a moment.
    File,    ///< Once it has taken real time, or has been edited.
    ByHand,  ///< At once: painted, pasted or recovered data, or an example with edited points.
};

/// All that undo brings back.
struct Memento {
    SavedRun run;
    NamedModel model;
    int shownStep = 0;
    Origin origin = Origin::File;
    std::string savePath;
    int runId = 0;   ///< Its place on the shelf.
    int version = 0; ///< Another at every change, so that a saved state is known again.
};

class UndoStack {
public:
    /// Records the state before a change, and forgets the oldest ones beyond a bound on memory.
    void push(Memento before)
    {
        m_future.clear();
        m_past.push_back(std::move(before));
        while (m_past.size() > maxMementos || (m_past.size() > 1 && bytes() > maxBytes))
            m_past.pop_front();
    }

    bool canUndo() const { return !m_past.empty(); }
    bool canRedo() const { return !m_future.empty(); }
    Memento undo(Memento now) { return transfer(m_past, m_future, std::move(now)); }
    Memento redo(Memento now) { return transfer(m_future, m_past, std::move(now)); }

private:
    static constexpr std::size_t maxMementos = 100;
    static constexpr std::int64_t maxBytes = 256 << 20;

    static Memento transfer(std::deque<Memento>& from, std::deque<Memento>& to, Memento now)
    {
        to.push_back(std::move(now));
        Memento taken = std::move(from.back());
        from.pop_back();
        return taken;
    }

    std::int64_t bytes() const
    {
        constexpr std::int64_t bytesPerCell = 12; // In the table, and encoded.
        std::int64_t total = 0;
        const Dataset* counted = nullptr;
        for (const Memento& memento : m_past) {
            const Table& table = *memento.run.data->table;
            const bool isNew = std::exchange(counted, memento.run.data.get()) != memento.run.data.get();
            total += memento.run.history.bytes() + (isNew ? bytesPerCell * table.rows * std::ssize(table.columns) : 0);
        }
        return total;
    }

    std::deque<Memento> m_past;
    std::deque<Memento> m_future;
};

} // namespace icd
