#include "core/desktop/session/session.h"

namespace icd {

namespace {

/// A small run gains little from another thread, and the window, which is then drawing all the time, needs a core.
int threadsFor(const Frame& frame, int cores)
{
    const bool isSmall = frame.info && !frame.info->settings.forVote && frame.info->modelLimits.weights < 1'000'000 &&
                         frame.info->settings.points <= 150;
    return isSmall ? std::max(1, cores - 1) : cores;
}

} // namespace

Session::Session(std::string device, int threads, QObject* parent)
    : QObject(parent), m_device(std::move(device)), m_threads(threads), m_worker([this] { serve(); })
{
}

Session::~Session()
{
    m_quitting = true;
    send([](Workbench&) {});
    m_worker.join();
}

std::shared_ptr<const Frame> Session::frame() const
{
    const std::scoped_lock lock(m_mutex);
    return m_frame;
}

void Session::send(Command command)
{
    enqueue({{}, std::move(command)});
}

void Session::sendLatest(std::string_view kind, Command command)
{
    enqueue({kind, std::move(command)});
}

void Session::start(std::string activity, Job job)
{
    const StopToken stop([this, before = m_cancellations.load()] { return m_quitting || m_cancellations != before; });
    send([this, activity = std::move(activity), job = std::move(job), stop](Workbench& bench) {
        Frame busy = bench.frame();
        busy.activity = activity;
        const ReportProgress report = [&](double share) {
            busy.progress = share;
            publish(busy);
        };
        report(-1);
        stop.check();
        reply(bench, job(bench, stop, report));
    });
}

void Session::reply(const Workbench& bench, Continuation continuation)
{
    publish(bench.frame());
    if (!continuation)
        return;
    m_toWindow.post([this, continuation = std::move(continuation)] {
        emit replying();
        continuation();
    });
}

void Session::cancelJobs()
{
    ++m_cancellations;
}

void Session::enqueue(Order order)
{
    const std::scoped_lock lock(m_mutex);
    if (order.kind.empty())
        ++m_urgentWaiting;
    else
        std::erase_if(m_orders, [&](const Order& waiting) { return waiting.kind == order.kind; });
    m_orders.push_back(std::move(order));
    m_waiting = static_cast<int>(m_orders.size());
    if (m_frame->upToDate) {
        Frame outdated = *m_frame;
        outdated.upToDate = false;
        m_frame = std::make_shared<const Frame>(std::move(outdated));
    }
    m_ordered.notify_one();
}

void Session::serve()
{
    prepareComputeThread(m_threads);
    const int cores = computeThreads();
    Workbench bench(m_device,
                    [this](const Note& notice) { m_toWindow.post([this, notice] { emit noticed(notice); }); });
    const Interruptions interruptions{StopToken([this] { return m_urgentWaiting > 0; }),
                                      StopToken([this] { return m_waiting > 0; })};
    double idleSeconds = 3600;
    while (!m_quitting) {
        std::deque<Order> orders;
        {
            std::unique_lock lock(m_mutex);
            m_ordered.wait_for(lock, std::chrono::duration<double>(std::min(idleSeconds, 3600.0)),
                               [this] { return !m_orders.empty(); });
            orders.swap(m_orders);
            m_waiting = m_urgentWaiting = 0;
        }
        for (const Order& order : orders) {
            guard(bench, [&] { order.command(bench); });
            m_halted = false;
        }
        if (!orders.empty()) {
            publish(bench.frame());
            if (const int threads = threadsFor(*frame(), cores); m_threads == 0 && threads != computeThreads())
                prepareComputeThread(threads);
        }

        idleSeconds = m_halted ? std::numeric_limits<double>::infinity() : 0;
        if (!m_halted && !m_quitting)
            guard(bench, [&] { idleSeconds = bench.work(interruptions); });
        Frame latest = bench.frame();
        latest.upToDate = std::isinf(idleSeconds);
        publish(std::move(latest));
    }
}

void Session::guard(Workbench& bench, const std::function<void()>& action)
{
    try {
        action();
    } catch (const Cancelled&) {
        return;
    } catch (const std::exception& error) {
        bench.pause();
        m_halted = dynamic_cast<const Diverged*>(&error) == nullptr;
        const bool isBadInput = dynamic_cast<const InputError*>(&error) != nullptr;
        m_toWindow.post([this, isBadInput, failure = noteOf(error)] { emit failed(failure, isBadInput); });
    }
}

void Session::publish(Frame frame)
{
    const std::scoped_lock lock(m_mutex);
    frame.upToDate = frame.upToDate && m_orders.empty();
    m_frame = std::make_shared<const Frame>(std::move(frame));
}

} // namespace icd
