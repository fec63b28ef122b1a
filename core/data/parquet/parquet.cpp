#include "core/data/parquet/parquet.h"

#include "core/base/error.h"
#include "core/base/platform/plugins.h"

namespace icd {

const ParquetLibrary& parquetLibrary(const std::string& file)
{
    using Entry = const ParquetLibrary* (*)();
    static const auto entry = reinterpret_cast<Entry>(pluginFunction("libicd-parquet", "icdParquetLibrary"));
    if (entry == nullptr)
        throw InputError("no-parquet", file + " is a Parquet file, and this copy was built without Apache Arrow",
                         "use CSV, or build again after scripts/setup has fetched Arrow");
    return *entry();
}

} // namespace icd
