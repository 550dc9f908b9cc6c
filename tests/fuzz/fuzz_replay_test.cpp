// Replays what the fuzzers start from and what they have found, and seeded variations of it.

#include <catch2/catch_test_macros.hpp>
#include <filesystem>
#include <fstream>
#include <random>
#include <set>
#include <sstream>

#include "tests/fuzz/targets.h"

namespace onnxlint::fuzz {
namespace {

namespace fs = std::filesystem;

std::string varied(std::string bytes, std::mt19937& chance) {
  for (auto changes = 1 + (chance() % 3); changes > 0 && !bytes.empty(); --changes) {
    const std::size_t at = chance() % bytes.size();
    const std::size_t other = chance() % bytes.size();
    switch (chance() % 4) {
      case 0:
        bytes.erase(at, 1 + (chance() % 8));
        break;
      case 1:
        bytes.insert(at, bytes.substr(other, chance() % 24));
        break;
      case 2:
        bytes[at] = bytes[other];
        break;
      default:
        bytes[at] = static_cast<char>(chance());
    }
  }
  return bytes;
}

}  // namespace

TEST_CASE("every parser survives its stored inputs and their variations") {
  for (const Target& target : targets()) {
    const fs::directory_iterator folder(fs::path(ONNXLINT_SOURCE_DIR) / "tests" / "fuzz" / "inputs" / target.name);
    std::set<bool> verdicts;
    for (const fs::path& path : std::set<fs::path>(begin(folder), end(folder))) {
      INFO(path);
      std::ostringstream bytes;
      bytes << std::ifstream(path, std::ios::binary).rdbuf();
      verdicts.insert(target.run(bytes.str()));
      // NOLINTNEXTLINE(bugprone-random-generator-seed): a failure must repeat.
      std::mt19937 chance(1);
      for (int round = 0; round < 200; ++round) verdicts.insert(target.run(varied(bytes.str(), chance)));
    }
    INFO(target.name);
    CHECK(verdicts.size() == 2);
  }
}

}  // namespace onnxlint::fuzz
