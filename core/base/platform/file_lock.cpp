#include "core/base/platform/file_lock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>
#include <utility>

namespace icd {

FileLock::FileLock(std::filesystem::path path)
    : m_path(std::move(path)), m_descriptor(open(m_path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600)),
      m_isHeld(m_descriptor >= 0 && flock(m_descriptor, LOCK_EX | LOCK_NB) == 0)
{
}

FileLock::~FileLock()
{
    if (m_isHeld)
        unlink(m_path.c_str());
    if (m_descriptor >= 0)
        close(m_descriptor);
}

} // namespace icd
