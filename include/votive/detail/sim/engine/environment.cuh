#pragma once

#include <charconv>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <stdexcept>
#include <string>
#include <votive/config.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

template <class Number>
void readEnvironment(const char* name, Number& setting) {
  const char* text = std::getenv(name);
  if (text == nullptr || *text == '\0') return;
  const char* end = text + std::strlen(text);
  std::uint64_t value = 0;
  const auto [stop, error] = std::from_chars(text, end, value);
  if (error != std::errc{} || stop != end) {
    throw std::invalid_argument(std::string(name) + " is \"" + text +
                                "\"; set it to a whole number from 0 to 2^64 - 1");
  }
  setting = static_cast<Number>(value);
}

}  // namespace detail
VOTIVE_END_NAMESPACE
