struct Heap {
  __device__ int insert(int item) { return items[size++] = item; }
  int items[8], size;
};

__global__ void sections(Heap* heaps, int item, votive::Mutex<>* locks) {
  Heap& heap = heaps[0];
  votive::Mutex<>& mutex = locks[0];
  // SNIPPET int slot
}

struct Route {
  float distance;
  int path;
};

__global__ void peek(Route* best, votive::Mutex<>* mutex, float distance, int path) {
  // SNIPPET using votive::Order
}

struct Box {
  float low, high;
};

__device__ Box enclose(Box box, float x) {
  return {x < box.low ? x : box.low, x > box.high ? x : box.high};
}

__global__ void references(votive::AlignedPair<float, int>* nearest, float distance, int index,
                           Box* boxes, votive::Mutex<>* mutexes, int i, float point) {
  // SNIPPET using Nearest
}
