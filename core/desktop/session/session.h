#pragma once

#include "core/desktop/session/mailbox.h"
#include "core/desktop/session/workbench.h"

#include <atomic>
#include <condition_variable>
#include <thread>

namespace icd {

/// A workbench on a long-lived worker thread, which makes every call to Torch.
///
/// The window sends commands, and draws the newest frame on a timer. Nothing here blocks, except the destructor,
/// which waits for the worker to reach its next chunk of queries. Signals come on the window's thread.
class Session : public QObject {
    Q_OBJECT

public:
    using Command = std::function<void(Workbench&)>;
    using Job = std::function<Continuation(Workbench&, const StopToken&, const ReportProgress&)>;

    /// `device` is as for `chooseDevice`. 0 threads means one per core.
    explicit Session(std::string device = "auto", int threads = 0, QObject* parent = nullptr);
    ~Session() override;

    std::shared_ptr<const Frame> frame() const;

    /// Abandons the step in progress, so that the command takes effect at once.
    void send(Command command);
    /// Lets the step in progress end. It replaces a waiting command of the same `kind`, as a newer mouse move should.
    void sendLatest(std::string_view kind, Command command);
    /// For work that may take long. Frames name the `activity` meanwhile, and `cancelJobs` stops it.
    void start(std::string activity, Job job);
    void cancelJobs();
    /// For a command: publishes what it has done, and then has `continuation` run on the window's thread.
    void reply(const Workbench& bench, Continuation continuation);

signals:
    void failed(const icd::Note& failure, bool isBadInput);
    void noticed(const icd::Note& note);
    /// Just before each continuation, so that views can catch up with what its job did.
    void replying();

private:
    struct Order {
        std::string_view kind; ///< Empty if urgent.
        Command command;
    };

    void enqueue(Order order);
    void serve();
    void guard(Workbench& bench, const std::function<void()>& action);
    void publish(Frame frame);

    std::string m_device;
    int m_threads;
    mutable std::mutex m_mutex; ///< Guards the orders and the frame.
    std::condition_variable m_ordered;
    std::deque<Order> m_orders;
    std::shared_ptr<const Frame> m_frame = std::make_shared<const Frame>();
    std::atomic<int> m_waiting = 0;
    std::atomic<int> m_urgentWaiting = 0;
    std::atomic<int> m_cancellations = 0;
    std::atomic<bool> m_quitting = false;
    bool m_halted = false; ///< The worker's own: its last work failed, and is not tried again without a command.
    Mailbox m_toWindow;
    std::thread m_worker;
};

} // namespace icd
