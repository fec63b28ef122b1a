#pragma once

#include "core/data/encoding/encoding.h"
#include "core/nn/catalogue/catalogue.h"

namespace icd {

/// A student's points for a challenge, with the rows to score them on. It holds no score that could be edited.
struct ChallengeAttempt {
    std::string lesson;
    std::string card;
    std::optional<double> goal; ///< An accuracy.
    int mostPoints = 0;
    StoredModel model;
    std::vector<std::string> classes;
    Context points;
    LabelledRows test;

    /// Of all but the points and the titles: it is the same for everyone who was set the same challenge.
    std::string fingerprint() const;
    Scores score() const;
    /// Empty if there is no goal.
    std::optional<bool> reachesGoal(const Scores& scores) const;
};

void saveAttempt(const ChallengeAttempt& attempt, const std::string& path);
/// Throws InputError for a file that is damaged, foreign or from a newer version.
ChallengeAttempt loadAttempt(const std::string& path);

} // namespace icd
