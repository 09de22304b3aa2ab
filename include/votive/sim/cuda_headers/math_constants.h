// The constants of CUDA's that kernels commonly use.
#pragma once

#define CUDART_INF_F __builtin_inff()
#define CUDART_NAN_F __builtin_nanf("0x3fffff")
#define CUDART_MAX_NORMAL_F __FLT_MAX__
#define CUDART_PI_F 3.141592654F
#define CUDART_SQRT_TWO_F 1.414213562F
#define CUDART_SQRT_HALF_F 0.707106781F
#define CUDART_L2E_F 1.442695041F
#define CUDART_LN2_F 0.693147181F
#define CUDART_INF __builtin_inf()
#define CUDART_NAN (-__builtin_nan(""))
#define CUDART_PI 3.1415926535897931
