// tile_plan: ranks the ways to tile a stencil. It launches no kernel, so it needs no GPU.
//
//   nvcc -std=c++17 -O2 -arch=native -Iinclude examples/07_tile_plan.cu
//   g++ -std=c++17 -O2 -pthread -DVOTIVE_SIMULATOR -Iinclude -x c++ examples/07_tile_plan.cu
#include <charconv>
#include <cmath>
#include <cstdio>
#include <stdexcept>
#include <string>
#include <vector>
#include <votive/tile.cuh>

namespace {

constexpr const char* kUsage = R"(usage: tile_plan [FLAG VALUE]...
  --grid 4096x4096  output cells, along 1 to 3 axes
  --element 4       bytes in a cell
  --radius 1        one for all axes, or one for each: 2x0
  --threads 256     in a block; 0 for one thread a word
  --multiple 1      the tile is a multiple of this: 4x4
  --word 0          bytes in a load; 0 to search
  --widen 0         the halo grows to a multiple of these bytes; 0 to search
  --steps 1         tile sides tried for each doubling: 1, 2, 4, 8 or 16
  --device 9.0      compute capability: 1.0, 1.3, 5.0 or 9.0
  --top 10          rows in the table
   or: tile_plan --cooke   are smaller words with a whole half-warp of overlap better?
)";

using votive::DeviceLimits;
using Numbers = std::vector<std::size_t>;

/// Reads "12" or "12x34".
Numbers numbersOf(const std::string& flag, const std::string& text, std::size_t mostAxes) {
  Numbers numbers;
  const char* const end = text.data() + text.size();
  for (const char* at = text.data(); numbers.size() < mostAxes;) {
    long long number = 0;
    const auto [rest, error] = std::from_chars(at, end, number);
    if (error != std::errc{} || number < 0) break;
    numbers.push_back(static_cast<std::size_t>(number));
    if (rest == end) return numbers;
    if (*rest != 'x') break;
    at = rest + 1;
  }
  const char* wanted = mostAxes == 1 ? "a whole number" : "1 to 3 whole numbers joined by x";
  throw std::invalid_argument(flag + " takes " + wanted + ", not '" + text + "'");
}

template <class Box>
Box boxOf(const Numbers& sides) {
  Box box{sides[0]};
  if (sides.size() > 1) box.y = sides[1];
  if (sides.size() > 2) box.z = sides[2];
  return box;
}

DeviceLimits deviceOf(const std::string& name) {
  if (name == "1.0") return DeviceLimits::compute10();
  if (name == "1.3") return DeviceLimits::compute13();
  if (name == "5.0") return DeviceLimits::compute50();
  if (name == "9.0") return DeviceLimits::compute90();
  throw std::invalid_argument("--device takes 1.0, 1.3, 5.0 or 9.0, not '" + name + "'");
}

struct Request {
  votive::PlanGoal goal;
  std::size_t top = 10;
};

Request parse(const std::vector<std::string>& words) {
  Request request;
  votive::PlanGoal& goal = request.goal;
  goal.threads = 256;
  Numbers grid{4096, 4096}, radius{1}, multiple{1};
  for (std::size_t i = 0; i < words.size(); i += 2) {
    const std::string& flag = words[i];
    const auto value = [&] {
      if (i + 1 == words.size()) throw std::invalid_argument(flag + " needs a value");
      return words[i + 1];
    };
    const auto number = [&] { return numbersOf(flag, value(), 1)[0]; };
    // clang-format off
    if (flag == "--grid") grid = numbersOf(flag, value(), 3);
    else if (flag == "--radius") radius = numbersOf(flag, value(), 3);
    else if (flag == "--multiple") multiple = numbersOf(flag, value(), 3);
    else if (flag == "--element") goal.elementBytes = number();
    else if (flag == "--threads") goal.threads = number();
    else if (flag == "--word") goal.wordBytes = number();
    else if (flag == "--widen") goal.widenBytes = number();
    else if (flag == "--steps") goal.sidesPerDoubling = number();
    else if (flag == "--device") goal.device = deviceOf(value());
    else if (flag == "--top") request.top = number();
    else if (flag == "--cooke" || flag == "--help") throw std::invalid_argument(flag + " stands alone");
    else throw std::invalid_argument("unknown flag '" + flag + "'");
    // clang-format on
  }

  if (radius.size() == 1) radius = Numbers(grid.size(), radius[0]);
  if (radius.size() != grid.size() || multiple.size() > grid.size()) {
    throw std::invalid_argument("--radius or --multiple does not match the axes of --grid");
  }
  if (request.top == 0 || request.top > 1000) throw std::invalid_argument("--top takes 1 to 1000");
  goal.grid = boxOf<votive::Cells>(grid);
  goal.tileMultiple = boxOf<votive::Cells>(multiple);
  goal.before = goal.after = boxOf<votive::Halo>(radius);
  if (const votive::Fault fault = votive::faultOf(goal)) {
    throw std::invalid_argument(std::string(fault.cause) + " (" + fault.first.name + " " +
                                std::to_string(fault.first.value) + ", " + fault.second.name + " " +
                                std::to_string(fault.second.value) + ")");
  }
  return request;
}

std::string textOf(votive::Cells cells) {
  std::string text = std::to_string(cells.x) + "x" + std::to_string(cells.y);
  return cells.z == 1 ? text : text + "x" + std::to_string(cells.z);
}

void printHeading(const char* first, const char* rest) {
  std::printf("%-10s %-10s word   pitch threads transactions  used  %s\n", first, "window", rest);
}

/// Returns the bytes moved.
double printRow(const std::string& first, const votive::Tiling& tiling, votive::Coalescing rule) {
  const votive::Traffic traffic = votive::countTraffic(tiling, rule);
  std::printf("%-10s %-10s %4zu %7zu %7zu %12zu %4.0f%%", first.c_str(),
              textOf(tiling.window).c_str(), tiling.wordBytes, tiling.pitch(),
              tiling.blockThreads(), traffic.transactions, 100 * traffic.efficiency());
  return static_cast<double>(traffic.bytesMoved);
}

void printRanking(const Request& request) {
  std::vector<votive::Plan> room(request.top);
  printHeading("tile", "shared traffic overhead waiting    cost  reason");
  for (const votive::Plan& plan : votive::rankPlans(request.goal, {room.data(), room.size()})) {
    printRow(textOf(plan.tile), plan.tiling, request.goal.device.rule);
    std::printf("  %6zu %7.3f %8.3f %7.3f %7.3f  %s\n", plan.sharedBytes, plan.cost.traffic,
                plan.cost.overhead, plan.cost.waiting, plan.cost.total(), plan.reason);
  }
  std::puts(
      "Costs are bytes for each output cell. Transactions come before any cache, traffic after.");
}

constexpr votive::Tiling kCookeTiling{{1234, 1234}, {184, 20}, {176, 19}, 8};

/// Cooke's problem: bytes, windows that share at least one cell, and a thread for each word. Each
/// word and overlap gets the planner's best window and pitch.
void answerCooke(const char* title, const DeviceLimits& device) {
  votive::PlanGoal goal{{1233, 1233}, 1, {}, {1, 1}};
  goal.sidesPerDoubling = 8;
  goal.device = device;

  std::printf("\n%s\n", title);
  printHeading("overlap", "bytes moved");
  std::printf(" %12.0f\n", printRow("his own", kCookeTiling, device.rule));
  double hisWay = 0;
  double smaller = HUGE_VAL;
  for (const std::size_t word : Numbers{16, 8, 4, 2, 1}) {
    for (const bool halfWarp : {false, true}) {
      goal.wordBytes = word;
      goal.widenBytes = halfWarp ? 16 * word : word;
      const votive::Tiling best = votive::bestPlan(goal).tiling;
      const double moved = printRow(halfWarp ? "half-warp" : "one word", best, device.rule);
      std::printf(" %12.0f\n", moved);
      if (word == 8 && !halfWarp) hisWay = moved;
      if (word < 8 && halfWarp && moved < smaller) smaller = moved;
    }
  }
  std::printf(
      "%s: smaller words with a half-warp of overlap move %.2f times the bytes of 8-byte "
      "words with one word of it.\n",
      smaller < hisWay ? "Yes" : "No", smaller / hisWay);
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() == 1 && words[0] == "--help") {
    std::fputs(kUsage, stdout);
  } else if (words.size() == 1 && words[0] == "--cooke") {
    const votive::CookeEstimate estimate = votive::cookeEstimate(kCookeTiling);
    std::printf("Cooke's estimates for his tiling: %zu strict, %zu lenient.\n", estimate.strict,
                estimate.lenient);
    answerCooke("Strict (compute capability 1.0)", DeviceLimits::compute10());
    answerCooke("Lenient (1.3)", DeviceLimits::compute13());
    answerCooke("Sectors (9.0)", DeviceLimits::compute90());
  } else {
    printRanking(parse(words));
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "tile_plan: %s\nSee tile_plan --help.\n", error.what());
  return 2;
}
