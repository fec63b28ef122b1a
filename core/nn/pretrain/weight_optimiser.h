#pragma once

#include "core/nn/tensors/adam.h"

namespace icd {

/// Updates one tensor of weights: by Muon if it is a hidden matrix, and by Adam otherwise.
class WeightOptimiser {
public:
    WeightOptimiser(const std::string& name, at::Tensor weights, double muonRate);

    /// `schedule` scales the peak learning rate.
    void update(const at::Tensor& gradient, double schedule);

    /// The size of these weights relative to the others.
    double scale() const { return m_scale; }

private:
    at::Tensor m_weights;
    double m_muonRate;
    double m_scale;
    bool m_usesMuon;
    at::Tensor m_velocity;
    Adam m_adam;
};

} // namespace icd
