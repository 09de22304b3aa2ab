// Mutex, AtomicRef, LockedRef and the accumulators. The parts share one translation unit because
// the headers of GoogleTest and CUDA take longer to compile than most parts do.
#include "anywhere/accumulator_keys.cuh"
#include "anywhere/accumulators.cuh"
#include "anywhere/extremes.cuh"
#include "anywhere/known_answers.cuh"
#include "anywhere/mutex.cuh"
#include "anywhere/references.cuh"
