#pragma once

#include "core/data/interpreting/numbers.h"
#include "core/desktop/lessons/slide.h"

namespace icd {

/// What the lessons work on: the rows on the stage, mini, and one run of the paper's recipe that they share.
/// It belongs to the worker thread.
class Material {
public:
    static constexpr int points = 16;
    static constexpr int steps = 400;
    static constexpr int mostClasses = 10; ///< As mini takes.

    /// Data that does not have two features is replaced by the double moons, with a note.
    explicit Material(const RunInfo& source);
    static std::shared_ptr<const Dataset> dataFor(const RunInfo& source);

    /// Whether it would be the same if it were made from `source`.
    bool isOf(const RunInfo& source) const { return source.data == m_source; }
    const std::string& note() const { return m_note; }

    const LabelledRows& training() const { return m_info->overview->training; }
    const LabelledRows& test() const { return m_info->overview->test; }
    /// About so many training rows, with every class among them.
    Context firstRows(int count) const;
    const Encoding& encoding() const { return m_info->data->encoding; }
    const Region& region() const { return m_region; }
    const Model& mini() const { return m_mini; }
    std::uint64_t seed() const { return m_seed; }
    double testAccuracy(const Predict& predict) const;
    /// With mini.
    double accuracyOf(const Context& context) const { return m_mini.score(context, test()).classes().accuracy; }

    /// With the paper's recipe.
    Distiller startDistiller(double rate, std::uint64_t seed, int count = points) const;
    /// The shared run, taken at least that far.
    const std::shared_ptr<const History>& distilledTo(int step);
    /// Its best step on validation rows, or that of such a run with another number of points.
    const Context& distilled(int count = points);

    /// The rows alone.
    StagePicture stage() const;
    /// With a classifier's map, and its test accuracy after the title. A map of hard edges asks at every node.
    StagePicture stageOf(const std::string& title, const Predict& predict, bool hasHardEdges = false) const;
    /// The same, with a few points on it.
    StagePicture stageOf(const std::string& title, const Predict& predict, const LabelledRows& shown) const;
    /// The same, with mini as the classifier and the points as its context.
    StagePicture stageOfContext(const std::string& title, const Context& context) const;
    StagePicture stageOfStep(int step);

private:
    std::shared_ptr<const Dataset> m_source;
    Model m_mini;
    std::uint64_t m_seed;
    std::string m_note;
    std::shared_ptr<const RunInfo> m_info;
    LabelledRows m_validation;
    Region m_region;
    std::optional<Distiller> m_distiller;
    std::shared_ptr<const History> m_history;
    std::map<int, Context> m_otherSizes;
};

/// A stage for any rows of one or two columns.
StagePicture stageOfRows(const Encoding& encoding, const LabelledRows& training, const LabelledRows& test);

} // namespace icd
