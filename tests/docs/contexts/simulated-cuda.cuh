// SNIPPET __global__ void clampAll

void roundTrip(float4* host, float4* from, float4* to, std::size_t bytes) {
  // SNIPPET cudaMalloc(
}
