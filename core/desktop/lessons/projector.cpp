#include "core/desktop/lessons/projector.h"

namespace icd {

Projector::Projector(LessonPtr lesson, const Card& card, Choices choices, const std::shared_ptr<const RunInfo>& open,
                     std::shared_ptr<Material> material)
    : m_lesson(std::move(lesson)), m_card(card), m_choices(std::move(choices)),
      m_source(card.source ? card.source : open), m_material(std::move(material))
{
}

Slide Projector::next()
{
    if (m_made == 0) {
        if (!m_material || !m_material->isOf(*m_source))
            m_material = std::make_shared<Material>(*m_source);
        m_reel = m_card.exhibit->start(*m_material, m_choices);
    }
    return m_reel.slide(m_made++);
}

} // namespace icd
