#pragma once

#include "core/desktop/lessons/lesson.h"

namespace icd {

/// Computes one card's slides under one set of choices. It belongs to the worker thread.
class Projector {
public:
    /// `open` is what the reader has open. `material` is an earlier projector's, which serves if it is of the same
    /// data.
    Projector(LessonPtr lesson, const Card& card, Choices choices, const std::shared_ptr<const RunInfo>& open,
              std::shared_ptr<Material> material);
    Projector(const Projector&) = delete; // Its reel refers to its choices.
    Projector& operator=(const Projector&) = delete;

    Slide next();

    const Card& card() const { return m_card; }
    const std::shared_ptr<const RunInfo>& source() const { return m_source; }
    // These are known after the first slide.
    const Reel& reel() const { return m_reel; }
    const std::shared_ptr<Material>& material() const { return m_material; }
    /// Why it is not on the reader's data, if it should be.
    std::string note() const { return m_card.exhibit->replay ? "" : m_material->note(); }

private:
    LessonPtr m_lesson;
    const Card& m_card;
    Choices m_choices;
    std::shared_ptr<const RunInfo> m_source;
    std::shared_ptr<Material> m_material;
    Reel m_reel;
    int m_made = 0;
};

} // namespace icd
