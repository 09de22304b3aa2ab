// Mutual exclusion: BlockAtomics.
#pragma once

#include <votive/atomic/block_atomics.cuh>
