#pragma once

#include "core/base/random.h"
#include "tests/widgets/driver.h"

namespace icd::test {

/// Does at random whatever a user can do to the real window, but for downloading. Its files stay in one folder.
class Monkey : public QObject {
public:
    explicit Monkey(std::uint64_t seed);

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

    void openWindow();
    void triggerAction();
    void explore();
    void workControl(QWidget& top);
    void pointAt(QWidget& widget);
    void openSomething();
    void answerQuestion();
    void chooseFile(QFileDialog& dialog);
    QPoint anywhereIn(const QWidget& widget);

    Random m_random;
    Scratch m_files;
    std::optional<Driver> m_user;
    QTimer m_answering; ///< Fires inside the event loops of dialogs that block.
    std::map<std::string, int> m_tally;
    Notes m_surprises;
};

} // namespace icd::test
