#pragma once

#include "core/base/labels.h"

namespace icd {

/// Stratified group k-fold: a fold for each of some rows, which are in random order. Rows with the same entry in
/// `bundles` share one, and if that is empty each row is alone. A bundle of over a fold's rows gets -1, for none.
std::vector<int> foldsOf(const Labels& labels, const std::vector<int>& bundles, int folds);

/// The rows of each bundle, in the order of their first rows.
std::vector<std::vector<int>> rowsOfBundles(const std::vector<int>& bundles, int rows);

} // namespace icd
