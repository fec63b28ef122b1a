#pragma once

#include "core/base/random.h"
#include "tests/widgets/driver.h"

namespace icd::test {

/// Does at random whatever a user can do to the real window, but for downloading. Its files stay in one folder.
class Monkey : public QObject {
public:
    /// Each action is written to the `journal` before it is taken. With lines to `replay`, it takes those instead: the
    /// seed alone would not repeat them, since what can be clicked depends on how far the worker has got.
    Monkey(std::uint64_t seed, const std::string& journal, QStringList replay = {});

    Driver& user() { return m_user.value(); }

    void act();
    /// Stops all work, and throws if the window does not come to rest.
    void letRest();

    /// How often each kind of thing has happened.
    const std::map<std::string, int>& tally() const { return m_tally; }
    /// The messages about failures that no input explains.
    const Notes& surprises() const { return m_surprises; }

private:
    template <typename Items>
    auto anyOf(const Items& items)
    {
        return items[m_random.below(static_cast<int>(items.size()))];
    }

    enum class Deed : std::uint8_t {
        Reopen,
        Answer,
        WorkDialog,
        Trigger,
        Explore,
        Work,
        Point,
        Open,
        ChooseModel,
        Resize,
        Cancel
    };

    Deed chooseDeed();
    /// One of those that are `ready`, or the one that the replayed line names, once it is. Null if there is none.
    template <typename Object>
    Object* choose(const std::function<QList<Object*>()>& ready);
    void openWindow();
    void triggerAction();
    void explore();
    void workControl();
    void pointAt(QWidget& widget);
    void openSomething();
    void answerQuestion();
    void chooseFile(QFileDialog& dialog);
    QPoint anywhereIn(const QWidget& widget);

    std::uint64_t m_seed;
    int m_actions = 0;
    int m_questions = 0;
    Random m_random; ///< Begun afresh for each action, so that one never shifts another.
    std::ofstream m_journal;
    QStringList m_replay;
    std::optional<QString> m_wanted; ///< The target of the line that is being replayed.
    Scratch m_files;
    std::optional<Driver> m_user;
    QTimer m_answering; ///< Fires inside the event loops of dialogs that block.
    std::map<std::string, int> m_tally;
    Notes m_surprises;
};

} // namespace icd::test
