#include "core/nn/tensors/gpus.h"

#include "core/base/text.h"
#include "core/nn/tensors/differentiating.h"
#include "core/nn/tensors/tensors.h"

#include <mutex>
#include <set>

namespace icd {
namespace {

constexpr std::int64_t leastFreeBytes = 256 << 20;
constexpr int firstCuda13 = 13'000;
constexpr int turing = 75;  // CUDA 13 has no code for earlier cards,
constexpr int maxwell = 50; // nor CUDA 12 for any before this.

const std::optional<NvidiaDriver>& installedDriver()
{
    static const std::optional<NvidiaDriver> driver = readNvidiaDriver();
    return driver;
}

const std::string& whyLibrariesFailed()
{
    static const std::string failure = loadTorchCudaLibraries();
    return failure;
}

std::string cudaText(int version)
{
    return fmt::format("CUDA {}.{}", version / 1000, version % 1000 / 10);
}

/// Uses what a step does: Torch's own kernels, cuBLAS, cuSOLVER and autograd.
at::Tensor trialGradient(const at::TensorOptions& options)
{
    const Differentiating differentiating;
    const at::Tensor rows = at::arange(64, options).sin().view({1, 8, 8}).requires_grad_();
    std::get<0>(at::linalg_solve_ex(rows.bmm(rows.mT()) + at::eye(8, options), rows)).square().sum().backward();
    return rows.grad().cpu();
}

std::string failureOfTrial(int card)
{
    try {
        const at::TensorOptions options = floatsOn(Device::cuda(card));
        at::empty({leastFreeBytes}, options.dtype(at::kByte));
        return trialGradient(options).allclose(trialGradient(at::kFloat), 0.01, 0.01) ? "" : "its answer was wrong";
    } catch (const std::exception& failure) {
        const std::string words = failure.what();
        return words.substr(0, words.find('\n'));
    }
}

} // namespace

void keepGpuOpen()
{
    if (hasNvidiaDriver())
        whyLibrariesFailed();
}

const std::vector<NvidiaCard>& nvidiaCards()
{
    static const std::vector<NvidiaCard> cards = installedDriver().value_or(NvidiaDriver()).cards;
    return cards;
}

std::optional<Note> whyNoCards()
{
    const std::optional<NvidiaDriver>& driver = installedDriver();
    if (!driver)
        return Note{noDriverCode, "No NVIDIA driver is installed", "install one if you have an NVIDIA card"};
    if (!driver->failure.empty())
        return Note{"gpu-driver-failed", fmt::format("The NVIDIA driver does not start ({})", driver->failure),
                    "restart the computer if the driver was just updated"};
    if (driver->cards.empty())
        return Note{noCardCode, "The NVIDIA driver finds no card", "check that CUDA_VISIBLE_DEVICES hides none"};
    return {};
}

std::optional<Note> troubleWithCard(int index)
{
    static std::mutex mutex; // Torch loads its linear algebra on first use, and two threads must not both be first.
    static std::set<int> proven;
    const std::scoped_lock lock(mutex);
    if (proven.contains(index))
        return {};
    if (index >= std::ssize(nvidiaCards()))
        return whyNoCards().value_or(
            Note{noCardCode, fmt::format("There is no card {}", index),
                 fmt::format("pick one from cuda:0 to cuda:{}", std::ssize(nvidiaCards()) - 1)});
    CardTrial trial{nvidiaCards()[index], installedDriver().value_or(NvidiaDriver()).cudaVersion, whyLibrariesFailed()};
    if (trial.libraryFailure.empty() && !at::detail::getCUDAHooks().hasCUDART())
        trial.libraryFailure = "Torch was used before they were loaded";
    if (trial.libraryFailure.empty()) {
        trial.torchCuda = static_cast<int>(at::detail::getCUDAHooks().versionCUDART());
        trial.failure = failureOfTrial(index);
    }
    std::optional<Note> trouble = diagnose(trial);
    if (!trouble)
        proven.insert(index);
    return trouble;
}

std::optional<Note> diagnose(const CardTrial& trial)
{
    if (trial.libraryFailure.empty() && trial.failure.empty())
        return {};
    const std::string olderBuild = "get LibTorch for CUDA 12.6, as the manual's page on installing says";
    const NvidiaCard& card = trial.card;
    if (card.capability < (trial.torchCuda >= firstCuda13 ? turing : maxwell))
        return Note{"gpu-too-old",
                    fmt::format("The {} is too old for this LibTorch (compute capability {}.{})", card.name,
                                card.capability / 10, card.capability % 10),
                    card.capability >= maxwell ? olderBuild : "fit a card of 2014 or later"};
    if (!trial.libraryFailure.empty())
        return Note{"no-cuda-libraries",
                    fmt::format("LibTorch's CUDA libraries are missing ({})", trial.libraryFailure),
                    "get them as the manual's page on installing says"};
    if (trial.driverCuda / 1000 < trial.torchCuda / 1000)
        return Note{"gpu-driver-too-old",
                    fmt::format("The NVIDIA driver is too old: it runs {}, and LibTorch has {}",
                                cudaText(trial.driverCuda), cudaText(trial.torchCuda)),
                    trial.torchCuda >= firstCuda13 ? "install driver 580 or later, or " + olderBuild
                                                   : "install driver 525 or later"};
    const auto mentions = [&](const char* words) { return trial.failure.find(words) != std::string::npos; };
    if (mentions("out of memory") || mentions("ALLOC_FAILED"))
        return Note{"gpu-memory-full", fmt::format("The memory of the {} is full", card.name),
                    "close the programs that nvidia-smi lists"};
    return Note{"gpu-failed", fmt::format("A small computation failed on the {} ({})", card.name, trial.failure),
                "update the driver and LibTorch"};
}

std::vector<DeviceEntry> listDevices()
{
    std::vector<DeviceEntry> entries{{Device::cpu(), "The processor, with " + counted(computeThreads(), "thread")}};
    if (whyNoCards())
        entries.push_back({{}, "No GPU", whyNoCards()});
    for (int index = 0; index < std::ssize(nvidiaCards()); ++index) {
        const NvidiaCard& card = nvidiaCards()[index];
        entries.push_back({Device::cuda(index),
                           fmt::format("{}, with {} GB", card.name, std::lround(std::ldexp(card.memoryBytes, -30))),
                           troubleWithCard(index)});
    }
    return entries;
}

} // namespace icd
