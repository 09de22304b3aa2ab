// The example programs, run as a user would.
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <string>
#include <utility>

#include "examples/programs.h"

namespace test {
namespace {

Outcome runOnFile(const std::string& program, const std::string& contents) {
  const std::string path = ::testing::TempDir() + "votive bytes " + std::to_string(getpid());
  std::ofstream(path, std::ios::binary) << contents;
  Outcome outcome = run(program, "'" + path + "'");
  std::remove(path.c_str());
  return outcome;
}

Outcome byteStatsOf(const std::string& contents) { return runOnFile("byte_stats", contents); }

TEST_F(Examples, ClassicCheck) {
  const Outcome outcome = run("classic_check");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_TRUE(
      contains(outcome.output, " 33      261       783       783           783        783\n"));
  EXPECT_TRUE(contains(outcome.output, "34 of 34 blocks are right"));
}

TEST_F(Examples, ByteStatsOfBinaryData) {
  const Outcome outcome = byteStatsOf(std::string("abra\0\xff\r\na", 9));
  EXPECT_EQ(outcome.status, 0);
  EXPECT_TRUE(contains(outcome.output,
                       "0x61 a              3             0             8             3.7\n"));
  EXPECT_TRUE(contains(outcome.output,
                       "0x00                1             4             4             4.0\n"));
  EXPECT_TRUE(contains(outcome.output,
                       "0xff                1             5             5             5.0\n"));
}

TEST_F(Examples, ByteStatsAcrossBlocks) {
  const Outcome outcome = byteStatsOf(std::string(33000, 'x') + "y");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_TRUE(contains(outcome.output,
                       "0x78 x          33000             0         32999         16499.5\n"));
  EXPECT_TRUE(contains(outcome.output, "0 of 256 byte values differ"));
}

TEST_F(Examples, FirstKernel) {
  expectAgreement("first_kernel", " readings, mean 401.5, peak 899\n");
}
TEST_F(Examples, GroupBy) { expectAgreement("group_by", " rows in "); }
TEST_F(Examples, Voxels) { expectAgreement("voxels", " voxels. The fullest has "); }
TEST_F(Examples, KMeans) { expectAgreement("k_means", " points after 6 iterations:"); }
TEST_F(Examples, DepthBuffer) { expectAgreement("depth_buffer", "40 spheres on "); }
TEST_F(Examples, Particles) { expectAgreement("particles", " particles left a mass of "); }
TEST_F(Examples, TreeSplit) { expectAgreement("tree_split", "Split feature 5 after bin 40,"); }

TEST_F(Examples, WordCount) {
  const std::string word(100, 'x');
  const std::string text =
      "\xef\xbb\xbfto be\r\n\tor\xc2\xa0 to " + word + "a " + word + "b\nto be";
  EXPECT_TRUE(contains(runOnFile("word_count", text).output,
                       "8 words, 5 distinct\n         3 to\n         2 be\n         1 or\n"));
  EXPECT_EQ(runOnFile("word_count", "").output, "0 words, 0 distinct\n");
  EXPECT_TRUE(contains(runOnFile("word_count", {"\xff\xfex\0", 4}).output, "save it as UTF-8"));
  EXPECT_TRUE(contains(run("word_count", "no-such-file").output, "no-such-file: No such file"));
}

TEST_F(Examples, SameBits) {
  const Outcome outcome = run("same_bits");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_TRUE(contains(outcome.output, " with atomicAdd, 1 with ExactSum."));
}

TEST(ByteStats, AnswersPlainlyWithoutBytes) {
  const auto expectAnswer = [](const Outcome& outcome, int status, const std::string& answer) {
    EXPECT_EQ(outcome.status, status) << answer;
    EXPECT_TRUE(contains(outcome.output, answer));
  };
  expectAnswer(byteStatsOf(""), 0, "is empty");
  expectAnswer(run("byte_stats", "/no/such/file"), 1, "cannot open /no/such/file: No such file");
  expectAnswer(run("byte_stats", "/"), 1, "cannot read /: Is a directory");
  expectAnswer(run("byte_stats"), 2, "usage: byte_stats FILE");
}

TEST(TilePlan, RanksTheTilings) {
  const Outcome outcome = run("tile_plan", "--grid 64x8 --radius 1x0 --word 16 --multiple 64x8");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_TRUE(contains(outcome.output, "\n64x8       72x8         16     288     256 "));
  EXPECT_TRUE(
      contains(outcome.output, "\n64x8       80x8         16     320     256           80 "));
  EXPECT_TRUE(contains(run("tile_plan").output, "than the next\n"));
  EXPECT_TRUE(contains(run("tile_plan", "--help").output, "usage: tile_plan"));
}

TEST(TilePlan, AnswersCooke) {
  const Outcome outcome = run("tile_plan", "--cooke");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_TRUE(contains(outcome.output, "3180010 strict, 409046 lenient"));
  const std::string strict = outcome.output.substr(0, outcome.output.find("Lenient"));
  EXPECT_TRUE(contains(strict, "Yes: smaller words"));
  EXPECT_FALSE(contains(outcome.output.substr(strict.size()), "Yes"));
  EXPECT_TRUE(contains(outcome.output.substr(strict.size()), "No: smaller words"));
}

TEST(TilePlan, NamesABadFlag) {
  const std::pair<const char*, const char*> cases[] = {
      {"--colour red", "unknown flag '--colour'"},
      {"--grid", "--grid needs a value"},
      {"--grid 4x", "--grid takes 1 to 3 whole numbers joined by x, not '4x'"},
      {"--grid 1x2x3x4", "not '1x2x3x4'"},
      {"--grid 0x4", "must not be empty (grid 0"},
      {"--threads -1", "--threads takes a whole number, not '-1'"},
      {"--element 99999999999999999999", "--element takes a whole number"},
      {"--word 3", "1, 2, 4, 8 or 16 bytes (wordBytes 3"},
      {"--radius 1x1x1", "does not match the axes of --grid"},
      {"--radius 200", "too large for shared memory (window bytes 643204, most 232448)"},
      {"--device 7.5", "--device takes 1.0, 1.3, 5.0 or 9.0"},
      {"--top 0", "--top takes 1 to 1000"},
      {"--top 3 --cooke", "--cooke stands alone"}};
  for (const auto& [arguments, answer] : cases) {
    const Outcome outcome = run("tile_plan", arguments);
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_TRUE(contains(outcome.output, answer));
  }
}

/// The file in which memory_profile keeps its answers.
class Answers {
 public:
  Answers() = default;
  explicit Answers(const std::string& text) { std::ofstream(path_, std::ios::binary) << text; }
  Answers(const Answers&) = delete;
  Answers& operator=(const Answers&) = delete;
  ~Answers() { std::remove(path_.c_str()); }

  Outcome use() const { return run("memory_profile", "'" + path_ + "'"); }

  std::string text() const {
    std::ifstream file(path_, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
  }

 private:
  std::string path_ = ::testing::TempDir() + "votive answers " + std::to_string(getpid());
};

const std::string kHeader = "votive memory profile 1\n";

TEST_F(Examples, MemoryProfileMeasuresOnceForEachDevice) {
  const auto expectOneMeasurement = [](const Answers& answers, const std::string& start) {
    EXPECT_TRUE(contains(answers.use().output, "Copying: "));
    const std::string saved = answers.text();
    EXPECT_EQ(saved.find(start), 0U) << saved;
    EXPECT_TRUE(contains(saved, " " + votive::DeviceInfo().uuid + " "));
    const Outcome second = answers.use();
    EXPECT_EQ(second.status, 0);
    EXPECT_TRUE(contains(second.output, "Saved answer: "));
    EXPECT_EQ(answers.text(), saved);
  };
  expectOneMeasurement(Answers(), kHeader);
  expectOneMeasurement(Answers(""), kHeader);
  expectOneMeasurement(Answers(kHeader + "read GPU-other"), kHeader + "read GPU-other\n");
}

TEST_F(Examples, MemoryProfileSetsTheDefaultFromItsFile) {
  const std::string uuid = votive::DeviceInfo().uuid;
  EXPECT_TRUE(contains(Answers(kHeader + "none " + uuid + "\n").use().output,
                       "right, after 1 upload(s) and 1 download(s)"));
  const Answers edited(
      "\xef\xbb\xbf\r\nvotive memory profile 1\r# mine\r\n\r\n readWrite\t\xc2\xa0" + uuid);
  EXPECT_TRUE(contains(edited.use().output, "right, after 0 upload(s) and 0 download(s)"));
}

TEST(MemoryProfile, LeavesAloneAFileThatItCannotRead) {
  const auto expectRefusal = [](const std::string& text, const std::string& cause) {
    const Answers answers(text);
    const Outcome outcome = answers.use();
    EXPECT_EQ(outcome.status, 1) << cause;
    EXPECT_TRUE(contains(outcome.output, cause));
    EXPECT_EQ(answers.text(), text);
  };
  expectRefusal("Dear diary\n", "is not a memory profile");
  expectRefusal("# My notes\n", "is not a memory profile");
  expectRefusal(std::string("\xff\xfev\0o\0", 6), "save it as UTF-8");
  expectRefusal("votive memory profile 2\n", "line 1: format version \"2\"");
  expectRefusal(kHeader + "none GPU-1\nread",
                "line 3: \"read\" is not followed by a device's UUID");
  expectRefusal(kHeader + std::string(9, '\0'), "line 2: it holds control characters");
  expectRefusal(kHeader + "fast GPU-1\n", "line 2: \"fast\" is not an access type");
  EXPECT_TRUE(contains(run("memory_profile", "/").output, "cannot read /: Is a directory"));
}

}  // namespace
}  // namespace test
