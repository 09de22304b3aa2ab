// Every call of a 1- and a 2-byte AtomicRef, whose PTX must access only whole words.
#include <votive/atomic/atomic_ref.cuh>

template <class T>
__device__ void useEachCall(T& object) {
  const votive::AtomicRef<T> reference(object);
  T seen = reference.load();
  reference.store(reference.exchange(seen));
  reference.compareExchange(seen, reference.fetchMin(seen));
}

__global__ void useNarrowReferences(unsigned char* byte, unsigned short* half) {
  useEachCall(*byte);
  useEachCall(*half);
}
