// An access as the one PTX instruction that it names, less the hints that the chip lacks.
#pragma once

#include <votive/arch/cache_policy.cuh>
#include <votive/detail/arch/access.cuh>
#include <votive/detail/arch/ptx_names.cuh>

#if VOTIVE_DETAIL_COMPOSES_PTX

VOTIVE_BEGIN_NAMESPACE
namespace detail {

template <Scope S>
inline constexpr Scope kPtxScope = S == Scope::cluster && !kHasClusters ? Scope::device : S;

/// `Value` if `Present`, else something that has no spelling.
template <bool Present, auto Value>
inline constexpr auto kPartIf = Present ? Value : static_cast<decltype(Value)>(-1);

template <Operation Op, class Word>
VOTIVE_HOST_DEVICE constexpr PtxType ptxType() {
  constexpr bool kLong = sizeof(Word) == 8;
  if (stl::is_floating_point_v<Word>) return kLong ? PtxType::f64 : PtxType::f32;
  if (stl::is_signed_v<Word>) return kLong ? PtxType::s64 : PtxType::s32;
  if (Op == Operation::add || Op == Operation::min || Op == Operation::max ||
      Op == Operation::inc || Op == Operation::dec) {
    return kLong ? PtxType::u64 : PtxType::u32;
  }
  // Every chip has the vector, but it is two accesses as far as other threads can tell.
  if (sizeof(Word) == 16) return Op == Operation::weak ? PtxType::twoB64 : PtxType::b128;
  if (sizeof(Word) < 4) return sizeof(Word) == 1 ? PtxType::b8 : PtxType::b16;
  return kLong ? PtxType::b64 : PtxType::b32;
}

template <Space Where>
VOTIVE_DEVICE std::size_t ptxAddress(const void* address) {
  if constexpr (Where == Space::global) {
    return __cvta_generic_to_global(address);
  } else if constexpr (Where == Space::shared) {
    return __cvta_generic_to_shared(address);
  } else {
    return reinterpret_cast<std::size_t>(address);
  }
}

VOTIVE_DEVICE unsigned long long policyBits(cache::Policy policy) { return policy.bits; }

/// PTX takes a bare L2 priority only on accesses of 32 bytes, so it becomes a policy.
template <class H>
VOTIVE_DEVICE unsigned long long policyBits([[maybe_unused]] H hint) {
  if constexpr (kIsKind<L2Priority, H>) {
    return cache::fractionalPolicy(hint, 1).bits;
  } else {
    return 0;
  }
}

/// A word in PTX's registers, the narrowest of which has 16 bits. Only 16 bytes need `high`.
template <class Word>
VOTIVE_DEVICE auto registersOf(Word word) {
  if constexpr (sizeof(Word) == 16) {
    return word;
  } else {
    using Register = UnsignedWord<maxOf(sizeof(Word), 2)>;
    return Halves<Register>{recast<Register>(word), 0};
  }
}

// Every statement has the same operands, and its text picks those that the instruction takes.
// A weak access clobbers memory too, or plain accesses to its address could pass it.
#define VOTIVE_DETAIL_ASM(reg, text)                                                             \
  asm volatile(text                                                                              \
               : "=" reg(out.low), "=" reg(out.high)                                             \
               : "l"(at), reg(in.low), reg(in.high), reg(test.low), reg(test.high), "l"(policy), \
                 "C"(kPtx<A::kInstruction>), "C"(kPtx<kPartIf<kOrdered, A::kOrder>>),            \
                 "C"(kPtx<kPartIf<kOrdered, kPtxScope<A::kScope>>>), "C"(kPtx<A::kSpace>),       \
                 "C"(kPtx<A::kOperation>), "C"(kPtx<A::kCacheOperator>),                         \
                 "C"(kPtx<kPartIf<kHasL1Priorities, A::kL1>>),                                   \
                 "C"(kPtx<kPartIf<kPolicy, L2Priority::byPolicy>>),                              \
                 "C"(kPtx<kPartIf<kPrefetch, A::kPrefetch>>), "C"(kPtx<kType>)                   \
               : "memory")

#define VOTIVE_DETAIL_INSTRUCTION(reg, before, operands, after)                            \
  if constexpr (kPolicy) {                                                                 \
    VOTIVE_DETAIL_ASM(reg, before "%8%9%10%11%12%13%14%15%16%17 " operands ", %7;" after); \
  } else {                                                                                 \
    VOTIVE_DETAIL_ASM(reg, before "%8%9%10%11%12%13%14%15%16%17 " operands ";" after);     \
  }

#define VOTIVE_DETAIL_ACCESS(reg, found, value, expected, before, after)                \
  if constexpr (A::kInstruction == Instruction::load) {                                 \
    VOTIVE_DETAIL_INSTRUCTION(reg, before, found ", [%2]", after)                       \
  } else if constexpr (A::kOperation == Operation::compareAndSwap) {                    \
    VOTIVE_DETAIL_INSTRUCTION(reg, before, found ", [%2], " expected ", " value, after) \
  } else if constexpr (A::kInstruction == Instruction::atomic) {                        \
    VOTIVE_DETAIL_INSTRUCTION(reg, before, found ", [%2], " value, after)               \
  } else {                                                                              \
    VOTIVE_DETAIL_INSTRUCTION(reg, before, "[%2], " value, after)                       \
  }

/// Returns what a load or an atomic found, and `value` otherwise.
template <class A, class Word, class... Hints>
VOTIVE_DEVICE Word ptxAccess(Word* address, Word value, Word expected, Hints... hints) {
  constexpr bool kOrdered = A::kOperation != Operation::weak;
  constexpr bool kPolicy = kHasL2Policies && A::kL2 != L2Priority::none;
  constexpr bool kPrefetch = static_cast<std::size_t>(A::kPrefetch) <= kWidestPrefetchBytes;
  constexpr PtxType kType = ptxType<A::kOperation, Word>();

  const std::size_t at = ptxAddress<A::kSpace>(address);
  const unsigned long long policy = (0ULL | ... | policyBits(hints));
  const auto in = registersOf(value);
  const auto test = registersOf(expected);
  decltype(registersOf(value)) out;

  if constexpr (sizeof(Word) <= 2) {
    VOTIVE_DETAIL_ACCESS("h", "%0", "%3", "%5", "", "")
  } else if constexpr (sizeof(Word) == 4) {
    VOTIVE_DETAIL_ACCESS("r", "%0", "%3", "%5", "", "")
  } else if constexpr (sizeof(Word) == 8) {
    VOTIVE_DETAIL_ACCESS("l", "%0", "%3", "%5", "", "")
  } else if constexpr (kType == PtxType::twoB64) {
    VOTIVE_DETAIL_ACCESS("l", "{%0, %1}", "{%3, %4}", "", "", "")
  } else {
    VOTIVE_DETAIL_ACCESS("l", "word", "word", "expected",
                         "{ .reg .b128 word, expected;\n\t"
                         "mov.b128 word, {%3, %4}; mov.b128 expected, {%5, %6};\n\t",
                         "\n\tmov.b128 {%0, %1}, word; }")
  }

  if constexpr (!A::kReturns) {
    return value;
  } else if constexpr (sizeof(Word) == 16) {
    return out;
  } else {
    return recast<Word>(out.low);
  }
}

#undef VOTIVE_DETAIL_ACCESS
#undef VOTIVE_DETAIL_INSTRUCTION
#undef VOTIVE_DETAIL_ASM

template <Order O, Scope S>
VOTIVE_DEVICE void ptxFence() {
  constexpr Order kOrder = kHasOneWayFences ? O : Order::acqRel;
  asm volatile("fence%0%1;" : : "C"(kPtx<kOrder>), "C"(kPtx<kPtxScope<S>>) : "memory");
}

}  // namespace detail
VOTIVE_END_NAMESPACE

#endif
