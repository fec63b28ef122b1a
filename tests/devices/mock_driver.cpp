// Stands in for NVIDIA's libcuda.so.1. ICD_MOCK_DRIVER holds its starting status, its CUDA version, and then the
// compute capability of each card, as in "0 12040 61 86".

#include <cstdio>
#include <cstdlib>
#include <iterator>
#include <sstream>
#include <vector>

namespace {

std::vector<int> mockedNumbers()
{
    const char* text = std::getenv("ICD_MOCK_DRIVER");
    std::istringstream words(text == nullptr ? "100 13000" : text);
    return {std::istream_iterator<int>(words), {}};
}

template <typename Value>
int answer(Value* place, Value value)
{
    *place = value;
    return 0;
}

} // namespace

extern "C" {

int cuInit(unsigned /*flags*/)
{
    return mockedNumbers().at(0);
}
int cuDriverGetVersion(int* version)
{
    return answer(version, mockedNumbers().at(1));
}
int cuDeviceGetCount(int* count)
{
    return answer(count, static_cast<int>(mockedNumbers().size()) - 2);
}
int cuDeviceGet(int* card, int index)
{
    return answer(card, index);
}
int cuGetErrorString(int /*status*/, const char** words)
{
    return answer(words, +"version mismatch");
}
// NOLINTNEXTLINE(readability-identifier-naming): the driver's own name.
int cuDeviceTotalMem_v2(std::size_t* bytes, int /*card*/)
{
    return answer(bytes, std::size_t{8} << 30);
}

int cuDeviceGetName(char* name, int room, int card)
{
    std::snprintf(name, room, "Mock card %d", card);
    return 0;
}

int cuDeviceGetAttribute(int* value, int attribute, int card)
{
    constexpr int majorCapability = 75;
    const int capability = mockedNumbers().at(2 + card);
    return answer(value, attribute == majorCapability ? capability / 10 : capability % 10);
}
}
