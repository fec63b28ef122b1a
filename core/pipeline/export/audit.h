#pragma once

#include "core/base/json.h"
#include "core/base/min_group.h"
#include "core/nn/model/model.h"
#include "core/serving/export/fitted_context.h"

namespace icd {

// What an export discloses. docs/privacy.md gives the method, and its limits.

inline constexpr const char* notAnonymised =
    "An export aggregates its rows. That is neither differential privacy nor a legal guarantee of anonymity.";

/// A membership inference attack: an outsider takes the rows nearest to the points, or with the least loss, for those
/// that were learnt.
class MembershipAttack {
public:
    void add(const PreparedContext& answers, const Context& points, const LabelledRows& learnt,
             const LabelledRows& heldOut, const StopToken& stop);
    void add(const MembershipAttack& other);

    double aucByDistance() const { return aucOf(m_distances); }
    double aucByLoss() const { return aucOf(m_losses); }
    int heldOutRows() const { return static_cast<int>(std::ranges::count(m_isLearnt, 0)); }

private:
    double aucOf(const std::vector<float>& signs) const;

    std::vector<int> m_isLearnt;
    std::vector<float> m_distances;
    std::vector<float> m_losses;
};

struct Audit {
    int minGroup = 0;                      ///< The rule that it was made under. 0 is none.
    std::optional<int> smallestGroup = {}; ///< The fewest rows or subjects that anything in the files stands for,
    std::string smallestIs = {};           ///< and what that is, such as "a category of "job"".
    std::string subject = {};              ///< The column by which they were counted, if any.
    double aucByDistance = std::nan("");
    double aucByLoss = std::nan("");
    int heldOutRows = 0;

    void noteGroup(int size, const std::string& what);
    void noteAttack(const MembershipAttack& attack);
    /// Holds the categories and numbers of an export against the table that it was made from. Unless its points
    /// `areGroups`, one that equals some rows stands for those alone.
    void examine(const FittedContext& written, const Table& table, bool areGroups, const StopToken& stop);

    Note note() const;
};

Json toJson(const Audit& audit);

/// As a side file records it. One from before there were audits tells only what its format always held.
Audit auditIn(const Json& sideFile);

} // namespace icd
