// Builds the message of an Error out of line.
#pragma once

#include <initializer_list>
#include <string>
#include <votive/runtime/error.cuh>

/// Keeps a host function small and out of line, so that each file which calls it compiles faster.
#if defined(__GNUC__)
#define VOTIVE_DETAIL_COLD [[gnu::cold]]
#else
#define VOTIVE_DETAIL_COLD
#endif

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// A part of a message: text or a number.
class Words {
 public:
  Words(const char* text) : text_(text) {}
  Words(std::size_t number) : number_(number) {}
  Words(int number) : number_(static_cast<std::size_t>(number)), signed_(true) {}

  void appendTo(std::string& message) const {
    if (text_ != nullptr) {
      message += text_;
    } else {
      message += signed_ ? std::to_string(static_cast<int>(number_)) : std::to_string(number_);
    }
  }

 private:
  const char* text_ = nullptr;
  std::size_t number_ = 0;
  bool signed_ = false;
};

[[noreturn]] VOTIVE_DETAIL_COLD inline void throwError(const char* call,
                                                       std::initializer_list<Words> cause) {
  std::string message;
  for (const Words& words : cause) words.appendTo(message);
  throw Error(call, message);
}

}  // namespace detail
VOTIVE_END_NAMESPACE
