#include "core/nn/tensors/device.h"

#include "core/base/error.h"
#include "core/base/platform/process.h"
#include "core/base/text.h"
#include "core/nn/tensors/gpus.h"
#include "core/nn/tensors/tensors.h"

#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <charconv>

namespace icd {
namespace {

/// The N of "cuda:N".
std::optional<int> cardNamed(std::string_view wish)
{
    constexpr std::string_view prefix = "cuda:";
    if (!wish.starts_with(prefix))
        return {};
    std::uint8_t card = 0;
    const auto [end, status] = std::from_chars(wish.data() + prefix.size(), wish.data() + wish.size(), card);
    return status == std::errc() && end == wish.data() + wish.size() ? std::optional<int>(card) : std::nullopt;
}

struct DeviceChoice {
    Device device;
    std::optional<Note> whyNotGpu = {};
};

DeviceChoice firstWorkingCard()
{
    DeviceChoice choice{Device::cpu(), whyNoCards()};
    for (int card = 0; card < std::ssize(nvidiaCards()); ++card) {
        const std::optional<Note> trouble = troubleWithCard(card);
        if (!trouble)
            return {Device::cuda(card)};
        choice.whyNotGpu = choice.whyNotGpu.value_or(*trouble);
    }
    return choice;
}

[[noreturn]] void refuseCuda(const Note& reason)
{
    throw InputError("no-cuda", "CUDA cannot be used. " + reason.cause,
                     {reason.remedy.advice + ", or use {}", {{Setting::Device, "cpu"}}});
}

} // namespace

Device chooseDevice(const std::string& wish)
{
    const std::optional<int> card = cardNamed(wish);
    if (wish != "auto" && wish != "cpu" && wish != "cuda" && !card)
        throw InputError("unknown-device", "There is no device called " + inQuotes(wish),
                         "use auto, cpu or cuda, or pick a card as in cuda:1");
    keepGpuOpen();
    if (wish == "cpu")
        return Device::cpu();
    if (card) {
        if (const std::optional<Note> trouble = troubleWithCard(*card))
            refuseCuda(*trouble);
        return Device::cuda(*card);
    }
    const DeviceChoice choice = firstWorkingCard();
    if (wish == "cuda" && choice.whyNotGpu)
        refuseCuda(*choice.whyNotGpu);
    Device device = choice.device;
    device.isOptional = wish == "auto";
    return device;
}

std::optional<Note> whyNotGpu(const std::string& wish)
{
    return wish == "auto" ? firstWorkingCard().whyNotGpu : std::nullopt;
}

Notes deviceNotes(const std::string& wish)
{
    std::optional<Note> reason = whyNotGpu(wish);
    if (!reason || reason->code == noDriverCode || reason->code == noCardCode)
        return {};
    reason->cause += ", so the CPU does the work";
    return {*reason};
}

void waitFor(Device device)
{
    at::zeros({}, floatsOn(device)).item();
}

void prepareComputeThread(std::optional<int> threads)
{
    // Sharp attention is full of denormal numbers, which are slow. Torch's pool inherits this from its first caller.
    at::Context::setFlushDenormal(true);
    // A Python caller may have allowed a GPU its 10-bit products, in which sharp heads' distances would drown.
    thread_local const at::NoTF32Guard exactProducts;
    at::init_num_threads();
    static const int oneForEachCore = at::get_num_threads(); // Torch forgets it once another number is set.
    if (threads > 0)
        at::set_num_threads(*threads);
    else if (threads == 0 && at::get_num_threads() != oneForEachCore)
        at::set_num_threads(oneForEachCore);

    // MKL's solver gives nonsense if OpenMP grants it fewer threads than it was told to use.
    const int granted = leadingNumber(environmentVariable("OMP_THREAD_LIMIT"), 0);
    if (granted > 0 && granted < at::get_num_threads())
        at::set_num_threads(granted);
}

BorrowedThread::BorrowedThread()
    : m_flushedDenormals(flushesDenormals()), m_exactProducts(std::make_shared<at::NoTF32Guard>())
{
    at::Context::setFlushDenormal(true);
}

BorrowedThread::~BorrowedThread()
{
    at::Context::setFlushDenormal(m_flushedDenormals);
}

bool flushesDenormals()
{
    const volatile float least = std::numeric_limits<float>::min();
    const volatile float half = least / 2;
    return half == 0;
}

int computeThreads()
{
    return at::get_num_threads();
}

} // namespace icd
