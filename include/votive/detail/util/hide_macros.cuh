// Hides other libraries' macros from a header that uses their names. It comes after that header's
// other includes, and restore_macros.cuh ends the header. Both may be included many times.

#if !defined(__CUDACC_RTC__)  // which has neither the pragma nor those libraries

// Xlib
#pragma push_macro("Below")
#undef Below
#pragma push_macro("TileShape")
#undef TileShape
#pragma push_macro("index")
#undef index

// <term.h> of curses
#pragma push_macro("columns")
#undef columns
#pragma push_macro("lines")
#undef lines

// Common in CUDA programs
#pragma push_macro("HOST")
#undef HOST
#pragma push_macro("DEVICE")
#undef DEVICE
#pragma push_macro("SIZE")
#undef SIZE

// <windows.h>
#pragma push_macro("min")
#undef min
#pragma push_macro("max")
#undef max

// Qt
#pragma push_macro("slots")
#undef slots

// <complex.h>
#pragma push_macro("I")
#undef I

// Unreal Engine and Apple's <AssertMacros.h>
#pragma push_macro("check")
#undef check
#pragma push_macro("require")
#undef require

#endif
