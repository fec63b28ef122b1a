#pragma once

#include "app/common/arguments.h"
#include "core/base/json.h"
#include "core/data/interpreting/read_options.h"

// What icd inspect prints.

namespace icd::cli {

Table readWithProgress(const std::string& path, const ReadOptions& options);

/// `more` goes into the JSON, and `preface` before the text.
void printTableReport(const Table& table, const Arguments& arguments, const Json& more = Json::object(),
                      const std::string& preface = {});

} // namespace icd::cli
