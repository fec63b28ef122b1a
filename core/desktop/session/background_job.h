#pragma once

#include "core/base/error.h"
#include "core/desktop/session/mailbox.h"

#include <future>

namespace icd {

/// Work that needs no Torch, such as reading a file, on a thread of its own so that a run goes on meanwhile.
class BackgroundJob : public QObject {
    Q_OBJECT

public:
    using Work = std::function<Continuation(const StopToken&, const ReportProgress&)>;

    using QObject::QObject;
    ~BackgroundJob() override;

    /// Cancels any earlier work, of which nothing more is heard.
    void start(Work work);
    void cancel();
    bool isRunning() const { return m_isRunning; }

signals:
    void progressed(double share);
    void failed(const icd::Note& failure);
    /// After the continuation, a failure or a cancellation.
    void ended();

private:
    std::atomic<int> m_generation = 0;
    bool m_isRunning = false;
    Mailbox m_toOwner;
    std::vector<std::future<void>> m_threads;
};

} // namespace icd
