#include "core/desktop/session/mailbox.h"

namespace icd {

Mailbox::Mailbox()
{
    connect(this, &Mailbox::posted, this, &Mailbox::deliverFirst, Qt::QueuedConnection);
}

void Mailbox::post(Continuation message)
{
    const std::scoped_lock lock(m_mutex);
    m_messages.push_back(std::move(message));
    emit posted();
}

void Mailbox::deliverFirst()
{
    std::unique_lock lock(m_mutex);
    const Continuation message = std::move(m_messages.front());
    m_messages.pop_front();
    lock.unlock();
    message();
}

} // namespace icd
