// The elections run sections that return nothing. This carries a result past them.
#pragma once

#include <votive/config.cuh>
#include <votive/detail/core/values.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

template <class Section, class Result = stl::decay_t<decltype(stl::declval<Section&>()())>>
class SectionResult {
  static_assert(stl::is_trivially_copyable_v<Result> ||
                    (stl::is_default_constructible_v<Result> && stl::is_move_assignable_v<Result>),
                "A section's result must be trivially copyable, or have a default constructor and "
                "an assignment.");

 public:
  VOTIVE_DEVICE explicit SectionResult(Section& section) : section_(section) {}

  VOTIVE_DEVICE void operator()() { detail::overwrite(result_, section_()); }
  VOTIVE_DEVICE Result take() { return static_cast<Result&&>(result_); }

 private:
  Section& section_;
  Result result_ = emptyValue<Result>();
};

template <class Section>
class SectionResult<Section, void> {
 public:
  VOTIVE_DEVICE explicit SectionResult(Section& section) : section_(section) {}

  VOTIVE_DEVICE void operator()() { section_(); }
  VOTIVE_DEVICE void take() {}

 private:
  Section& section_;
};

}  // namespace detail
VOTIVE_END_NAMESPACE
