// QUOTES examples/00_first_kernel.cu
