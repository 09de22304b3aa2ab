// How PTX spells each part of an instruction. A value that is not listed is spelled by omission.
#pragma once

#include <votive/detail/arch/access.cuh>

#if VOTIVE_DETAIL_COMPOSES_PTX

VOTIVE_BEGIN_NAMESPACE
namespace detail {

enum class PtxType { b8, b16, b32, b64, b128, twoB64, u32, u64, s32, s64, f32, f64 };

template <auto Value>
inline constexpr char kPtx[] = "";

#define VOTIVE_DETAIL_SPELL(value, text) \
  template <>                            \
  inline constexpr char kPtx<value>[] = text

VOTIVE_DETAIL_SPELL(Instruction::load, "ld");
VOTIVE_DETAIL_SPELL(Instruction::store, "st");
VOTIVE_DETAIL_SPELL(Instruction::atomic, "atom");
VOTIVE_DETAIL_SPELL(Instruction::reduction, "red");

VOTIVE_DETAIL_SPELL(Order::relaxed, ".relaxed");
VOTIVE_DETAIL_SPELL(Order::acquire, ".acquire");
VOTIVE_DETAIL_SPELL(Order::release, ".release");
VOTIVE_DETAIL_SPELL(Order::acqRel, ".acq_rel");

VOTIVE_DETAIL_SPELL(Scope::block, ".cta");
VOTIVE_DETAIL_SPELL(Scope::cluster, ".cluster");
VOTIVE_DETAIL_SPELL(Scope::device, ".gpu");
VOTIVE_DETAIL_SPELL(Scope::system, ".sys");

VOTIVE_DETAIL_SPELL(Space::global, ".global");
VOTIVE_DETAIL_SPELL(Space::shared, ".shared");

VOTIVE_DETAIL_SPELL(Operation::exchange, ".exch");
VOTIVE_DETAIL_SPELL(Operation::compareAndSwap, ".cas");
VOTIVE_DETAIL_SPELL(Operation::add, ".add");
VOTIVE_DETAIL_SPELL(Operation::min, ".min");
VOTIVE_DETAIL_SPELL(Operation::max, ".max");
VOTIVE_DETAIL_SPELL(Operation::bitAnd, ".and");
VOTIVE_DETAIL_SPELL(Operation::bitOr, ".or");
VOTIVE_DETAIL_SPELL(Operation::bitXor, ".xor");
VOTIVE_DETAIL_SPELL(Operation::inc, ".inc");
VOTIVE_DETAIL_SPELL(Operation::dec, ".dec");

VOTIVE_DETAIL_SPELL(CacheOperator::ca, ".ca");
VOTIVE_DETAIL_SPELL(CacheOperator::cg, ".cg");
VOTIVE_DETAIL_SPELL(CacheOperator::cs, ".cs");
VOTIVE_DETAIL_SPELL(CacheOperator::lu, ".lu");
VOTIVE_DETAIL_SPELL(CacheOperator::cv, ".cv");
VOTIVE_DETAIL_SPELL(CacheOperator::wb, ".wb");
VOTIVE_DETAIL_SPELL(CacheOperator::wt, ".wt");

VOTIVE_DETAIL_SPELL(L1Priority::normal, ".L1::evict_normal");
VOTIVE_DETAIL_SPELL(L1Priority::unchanged, ".L1::evict_unchanged");
VOTIVE_DETAIL_SPELL(L1Priority::first, ".L1::evict_first");
VOTIVE_DETAIL_SPELL(L1Priority::last, ".L1::evict_last");
VOTIVE_DETAIL_SPELL(L1Priority::noAllocate, ".L1::no_allocate");

VOTIVE_DETAIL_SPELL(L2Priority::normal, ".L2::evict_normal");
VOTIVE_DETAIL_SPELL(L2Priority::unchanged, ".L2::evict_unchanged");
VOTIVE_DETAIL_SPELL(L2Priority::first, ".L2::evict_first");
VOTIVE_DETAIL_SPELL(L2Priority::last, ".L2::evict_last");
VOTIVE_DETAIL_SPELL(L2Priority::byPolicy, ".L2::cache_hint");

VOTIVE_DETAIL_SPELL(Prefetch::bytes64, ".L2::64B");
VOTIVE_DETAIL_SPELL(Prefetch::bytes128, ".L2::128B");
VOTIVE_DETAIL_SPELL(Prefetch::bytes256, ".L2::256B");

VOTIVE_DETAIL_SPELL(PtxType::b8, ".b8");
VOTIVE_DETAIL_SPELL(PtxType::b16, ".b16");
VOTIVE_DETAIL_SPELL(PtxType::b32, ".b32");
VOTIVE_DETAIL_SPELL(PtxType::b64, ".b64");
VOTIVE_DETAIL_SPELL(PtxType::b128, ".b128");
VOTIVE_DETAIL_SPELL(PtxType::twoB64, ".v2.b64");
VOTIVE_DETAIL_SPELL(PtxType::u32, ".u32");
VOTIVE_DETAIL_SPELL(PtxType::u64, ".u64");
VOTIVE_DETAIL_SPELL(PtxType::s32, ".s32");
VOTIVE_DETAIL_SPELL(PtxType::s64, ".s64");
VOTIVE_DETAIL_SPELL(PtxType::f32, ".f32");
VOTIVE_DETAIL_SPELL(PtxType::f64, ".f64");

#undef VOTIVE_DETAIL_SPELL

}  // namespace detail
VOTIVE_END_NAMESPACE

#endif
