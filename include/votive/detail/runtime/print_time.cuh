#pragma once

#include <chrono>
#include <cstdio>
#include <ratio>
#include <string>
#include <type_traits>
#include <votive/config.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

template <class Period>
constexpr const char* unitOf() {
  if (std::ratio_equal_v<Period, std::nano>) return "ns";
  if (std::ratio_equal_v<Period, std::micro>) return "us";
  if (std::ratio_equal_v<Period, std::milli>) return "ms";
  if (std::ratio_equal_v<Period, std::ratio<1>>) return "s";
  if (std::ratio_equal_v<Period, std::ratio<60>>) return "min";
  if (std::ratio_equal_v<Period, std::ratio<3600>>) return "h";
  return nullptr;
}

template <class Rep, class Period>
void printTime(std::FILE* out, const std::string& label, std::chrono::duration<Rep, Period> time) {
  const auto count = static_cast<double>(time.count());
  const int digits = std::is_integral_v<Rep> ? 17 : 6;
  if (const char* unit = unitOf<Period>()) {
    std::fprintf(out, "%s: %.*g %s\n", label.c_str(), digits, count, unit);
  } else {
    std::fprintf(out, "%s: %.*g x %jd/%jd s\n", label.c_str(), digits, count, Period::num,
                 Period::den);
  }
}

}  // namespace detail
VOTIVE_END_NAMESPACE
