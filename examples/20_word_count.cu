// word_count FILE: the distinct words of a UTF-8 text, and the ten most common. A word is what
// stands between white space, and may have any length: its key only points into the text.
//
//   nvcc -std=c++17 -O2 -arch=native -Iinclude examples/20_word_count.cu
//   g++ -std=c++17 -O2 -pthread -DVOTIVE_SIMULATOR -Iinclude -x c++ examples/20_word_count.cu
#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <fstream>
#include <iterator>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>
#include <votive/algorithm/group_by.cuh>
#include <votive/votive.cuh>

namespace {

struct Word {
  const char* start;
  std::size_t length;
};

/// The word that starts at each byte of the text, or an empty one.
struct WordAt {
  votive::Span<const char> text;

  __device__ bool isSpace(std::size_t i) const {
    return i >= text.size() || text[i] == ' ' || (text[i] >= '\t' && text[i] <= '\r');
  }

  __device__ Word operator()(std::size_t i) const {
    std::size_t length = 0;
    if (i == 0 || isSpace(i - 1)) {
      while (!isSpace(i + length)) ++length;
    }
    return {text.data() + i, length};
  }
};

struct One {
  __device__ long long operator()(std::size_t /*i*/) const { return 1; }
};

std::string readText(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::system_error(errno, std::generic_category(), path);
  std::string text(std::istreambuf_iterator<char>(file), {});
  if (text.find('\0') != std::string::npos)
    throw std::runtime_error(path + " has zero bytes, as UTF-16 does: save it as UTF-8");
  if (text.rfind("\xef\xbb\xbf", 0) == 0) text.erase(0, 3);  // a byte order mark
  for (std::size_t at = 0; (at = text.find("\xc2\xa0", at)) != std::string::npos;)
    text.replace(at, 2, "  ");  // a no-break space
  return text;
}

}  // namespace

template <>
struct votive::KeyTraits<Word> {
  __device__ static unsigned long long hash(Word word) {
    unsigned long long sum = 0;
    for (std::size_t i = 0; i < word.length; ++i)
      sum = (sum + static_cast<unsigned char>(word.start[i])) * 1'000'003;
    return sum;
  }

  __device__ static bool equal(Word a, Word b) {
    bool same = a.length == b.length;
    for (std::size_t i = 0; same && i < a.length; ++i) same = a.start[i] == b.start[i];
    return same;
  }
};

int main(int argc, char** argv) try {
  if (argc != 2) throw std::runtime_error("give it the name of one text file");
  const std::string text = readText(argv[1]);
  const votive::DeviceArray<char> onDevice(text.begin(), text.end());
  const auto groups = votive::groupBy(votive::generated(text.size(), WordAt{onDevice}),
                                      votive::generated(text.size(), One{}), votive::Sum{});

  const votive::HostArray<Word> words = groups.keys;
  const votive::HostArray<long long> counts = groups.totals;
  std::vector<std::pair<long long, std::string_view>> ranking;
  long long total = 0;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (words[i].length == 0) continue;
    const char* const start = text.data() + (words[i].start - onDevice.data());
    ranking.emplace_back(-counts[i], std::string_view(start, words[i].length));
    total += counts[i];
  }
  std::sort(ranking.begin(), ranking.end());

  std::printf("%lld words, %zu distinct\n", total, ranking.size());
  ranking.resize(std::min<std::size_t>(ranking.size(), 10));
  for (const auto& [negated, word] : ranking)
    std::printf("%10lld %s\n", -negated, std::string(word).c_str());
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "word_count: %s\n", error.what());
  return 1;
}
