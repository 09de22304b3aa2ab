#pragma once

#include <charconv>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <initializer_list>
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

/// `words` name the enumerators, in their order.
template <class Enum>
void readEnvironment(const char* name, Enum& setting, std::initializer_list<const char*> words) {
  const char* text = std::getenv(name);
  if (text == nullptr || *text == '\0') return;
  std::string choices;
  for (const char* const* word = words.begin(); word != words.end(); ++word) {
    if (std::strcmp(text, *word) == 0) {
      setting = static_cast<Enum>(word - words.begin());
      return;
    }
    choices += std::string(choices.empty() ? "" : ", ") + *word;
  }
  throw std::invalid_argument(std::string(name) + " is \"" + text +
                              "\"; set it to one of: " + choices);
}

}  // namespace detail
VOTIVE_END_NAMESPACE
