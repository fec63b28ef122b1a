#include "widgets/panels/activity_bar.h"

#include "core/base/text.h"

namespace icd {

ActivityBar::ActivityBar()
    : m_text(plainLabel()), m_progress(described(new QProgressBar, "Progress", "How far the job has come."))
{
    QPushButton* stop = pushButton("Stop", "Give this job up (Esc).");
    connect(stop, &QPushButton::clicked, this, &ActivityBar::cancelRequested);
    m_text->setWordWrap(false);
    m_text->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_text->setAlignment(Qt::AlignRight);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(8, 0, 8, 0);
    row->addWidget(m_text, 2);
    row->addWidget(m_progress, 1);
    row->addWidget(stop);
    hide();
}

void ActivityBar::setActivity(const QString& activity, double share)
{
    if (activity.isEmpty())
        m_sinceStart.invalidate();
    else if (!m_sinceStart.isValid())
        m_sinceStart.start();
    const double seconds = m_sinceStart.isValid() ? static_cast<double>(m_sinceStart.elapsed()) / 1000 : 0;
    setVisible(seconds > 0.3);
    m_text->setText(activity +
                    (share > 0.05 ? qs(fmt::format(", {} left", durationText(seconds * (1 - share) / share))) : "…"));
    m_progress->setMaximum(share < 0 && seconds > 0 ? 0 : 100);
    m_progress->setValue(qRound(100 * share));
}

} // namespace icd
