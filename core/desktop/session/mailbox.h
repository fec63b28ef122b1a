#pragma once

#include <QObject>
#include <deque>
#include <mutex>

namespace icd {

/// Runs on the thread that asked for the work, once the work has succeeded.
using Continuation = std::function<void()>;

/// Has functions from any thread run, in order, on the thread that made it. Those that wait when it goes are dropped.
///
/// A queued call would do the same, but under a lock inside Qt that the thread sanitizer cannot see.
class Mailbox : public QObject {
    Q_OBJECT

public:
    Mailbox();

    void post(Continuation message);

signals:
    void posted();

private:
    void deliverFirst();

    std::mutex m_mutex;
    std::deque<Continuation> m_messages;
};

} // namespace icd
