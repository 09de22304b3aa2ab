// Undoes hide_macros.cuh.

#if !defined(__CUDACC_RTC__)  // which has neither the pragma nor those libraries

#pragma pop_macro("Below")
#pragma pop_macro("TileShape")
#pragma pop_macro("index")
#pragma pop_macro("columns")
#pragma pop_macro("lines")
#pragma pop_macro("HOST")
#pragma pop_macro("DEVICE")
#pragma pop_macro("SIZE")
#pragma pop_macro("min")
#pragma pop_macro("max")
#pragma pop_macro("slots")
#pragma pop_macro("I")
#pragma pop_macro("check")
#pragma pop_macro("require")

#endif
