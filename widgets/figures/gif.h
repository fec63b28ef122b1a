#pragma once

#include "core/base/error.h"

#include <QImage>
#include <vector>

namespace icd {

/// The bytes of a looping GIF that rests on its first and last pictures. All must have one size, in Format_RGB32.
std::string encodeGif(const std::vector<QImage>& pictures, const StopToken& stop = {});

} // namespace icd
