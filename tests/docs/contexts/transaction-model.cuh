#include <cstdio>

void plans() {
  // SNIPPET constexpr votive::Plan plan
}
