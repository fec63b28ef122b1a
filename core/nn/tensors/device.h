#pragma once

#include "core/base/note.h"

#include "core/base/device_id.h"
#include <memory>
#include <optional>

namespace icd {

/// "auto" and "cuda" take the first card that works, and "cuda:N" that card. If there is none, "auto" takes the CPU,
/// and the others throw InputError with the reason.
Device chooseDevice(const std::string& wish);
/// That reason, if the wish is "auto" and gets the CPU.
std::optional<Note> whyNotGpu(const std::string& wish);
/// The same, but only on a computer that has an NVIDIA card, whose user may expect it to be used.
Notes deviceNotes(const std::string& wish);

/// Until it has done all that it was given.
void waitFor(Device device);

inline constexpr int maxThreads = 256;

/// Sets Torch up for the calling thread, which should be the one that computes. The number of threads is the whole
/// process's: 0 is one for each core, and none leaves it as it is.
void prepareComputeThread(std::optional<int> threads);
int computeThreads();

/// The arithmetic of a compute thread, for a while, on a thread that belongs to someone else.
class BorrowedThread {
public:
    BorrowedThread();
    BorrowedThread(const BorrowedThread&) = delete;
    BorrowedThread& operator=(const BorrowedThread&) = delete;
    ~BorrowedThread();

private:
    bool m_flushedDenormals;
    std::shared_ptr<void> m_exactProducts;
};

bool flushesDenormals();

} // namespace icd
