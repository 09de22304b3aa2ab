// This module launches kernels of its own, so it needs a compiler that can build them.
#pragma once

#if !defined(__CUDACC__) && !defined(VOTIVE_SIMULATOR)
#error "Votive's algorithms hold kernels: include them from a .cu file, or define VOTIVE_SIMULATOR."
#endif
