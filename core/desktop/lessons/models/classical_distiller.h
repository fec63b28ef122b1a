#pragma once

#include "core/base/answers.h"

#include <cstdint>
#include <memory>

namespace icd {

/// Dataset distillation (Wang et al., 2018), with a fixed start for the network. Each step trains a small MLP on the
/// points, scores it on real rows, and back-propagates through that training to the points and its learning rate.
class ClassicalDistiller {
public:
    struct Settings {
        int innerSteps = 10; ///< T
        double rate = 0.03;  ///< Of Adam, in the outer loop.
        int batch = 128;
        std::uint64_t seed = 0;
    };

    ClassicalDistiller(const LabelledRows& training, const LabelledRows& start, const Settings& settings);

    void step();
    LabelledRows points() const;
    /// The MLP after that many steps of training on the points.
    Predict student(int innerSteps) const;

private:
    struct Parts;
    std::shared_ptr<Parts> m_parts;
};

} // namespace icd
