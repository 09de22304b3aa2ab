#include "best_k.cuh"
#include "containers.cuh"
#include "grid_jobs.cuh"
#include "jobs.cuh"

void bench::addBenchmarks() {
  containers::add();
  best_k::add();
  jobs::add();
  grid_jobs::add();
}
