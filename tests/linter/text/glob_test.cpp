#include "linter/text/glob.h"

#include <catch2/catch_test_macros.hpp>

#include "linter/text/glob_index.h"

namespace onnxlint {
namespace {

bool name_matches(std::string_view pattern, std::string_view name) { return NameGlob(pattern).matches(name); }
bool path_matches(std::string_view pattern, std::string_view path) { return PathGlob(pattern, "/p").matches(path); }

TEST_CASE("a name glob has stars, single characters and classes") {
  CHECK(name_matches("past_*.key", "past_key_values.11.key"));
  CHECK_FALSE(name_matches("past_*.key", "past_key_values.11.value"));
  CHECK(name_matches("/head/*", "/head/fc/Gemm"));
  CHECK(name_matches("*", ""));
  CHECK(name_matches("gr??e", "größe"));
  CHECK_FALSE(name_matches("a?", "a"));
  CHECK(name_matches("v[0-9x]", "v7"));
  CHECK(name_matches("v[0-9x]", "vx"));
  CHECK_FALSE(name_matches("v[!0-9]", "v7"));
  CHECK(name_matches("[ä-ü]", "ö"));
  CHECK(name_matches("a[]-]", "a]"));
  CHECK(name_matches("a[]-]", "a-"));
}

TEST_CASE("a name matches its own spelling") {
  CHECK(name_matches("x[0]", "x[0]"));
  CHECK(name_matches("*[", "x["));
}

TEST_CASE("many stars do not multiply the work") {
  CHECK_FALSE(name_matches("*a*a*a*a*a*a*a*a*a*a*a*a*b", std::string(2000, 'a')));
}

TEST_CASE("a path glob with a slash starts from its folder") {
  CHECK(path_matches("models/*.onnx", "/p/models/a.onnx"));
  CHECK_FALSE(path_matches("models/*.onnx", "/p/models/old/a.onnx"));
  CHECK_FALSE(path_matches("models/*.onnx", "/p/x/models/a.onnx"));
  CHECK_FALSE(path_matches("models/*.onnx", "/q/models/a.onnx"));
  CHECK_FALSE(path_matches("./a.onnx", "/p/x/a.onnx"));
  CHECK(path_matches("../q/*.onnx", "/q/a.onnx"));
  CHECK(path_matches("/q/*.onnx", "/q/a.onnx"));
  CHECK(path_matches(R"(.\models\*.onnx)", "/p/models/a.onnx"));
  CHECK(PathGlob("m/*", "/[p]*").matches("/[p]*/m/a.onnx"));
  CHECK_FALSE(PathGlob("m/*", "/[p]*").matches("/p/m/a.onnx"));
}

TEST_CASE("two stars stand for any number of folders") {
  CHECK(path_matches("m/**/a.onnx", "/p/m/a.onnx"));
  CHECK(path_matches("m/**/x/a.onnx", "/p/m/x/x/y/x/a.onnx"));
  CHECK_FALSE(path_matches("m/**/x/a.onnx", "/p/m/x/y/a.onnx"));
  CHECK(path_matches("m/**", "/p/m/x/a.onnx"));
  CHECK_FALSE(path_matches("m/**", "/p/more/a.onnx"));
}

TEST_CASE("a path glob without a slash matches at any depth, and a folder covers its files") {
  CHECK(path_matches("*.int8.onnx", "/p/x/y/a.int8.onnx"));
  CHECK(path_matches("old/", "/p/x/old/a.onnx"));
  CHECK(path_matches("x/old", "/p/x/old/a.onnx"));
  CHECK(path_matches("a.onnx", "/elsewhere/a.onnx"));
  CHECK_FALSE(PathGlob("build", "/build/p").matches("/build/p/a.onnx"));
}

TEST_CASE("an index finds just the patterns that match", "[glob]") {
  std::vector<GlobIndex::Entry> entries;
  for (const char* pattern :
       {"*", "**", "m/**", "m/**/a.onnx", "m/a.onnx", "m/A.onnx", "*.ONNX", "m/?.onnx", "x[0].onnx", "x[0-9].onnx",
        "[mx]/a*", "old/", "/q/*/a.onnx", "../q", "m/**/**/x/", "*int8*"}) {
    entries.push_back({PathGlob(pattern, "/p"), entries.size()});
  }
  const GlobIndex index(entries);
  for (const char* path : {"/p/m/a.onnx", "/p/m/a.ONNX", "/p/m/A.onnx", "/p/m/x/a.onnx", "/p/x[0].onnx", "/p/x0.onnx",
                           "/p/y/old/b.int8.pb", "/q/m/a.onnx", "/p"}) {
    std::vector<std::size_t> expected;
    for (const auto& [glob, number] : entries) {
      if (glob.matches(path)) expected.push_back(number);
    }
    CHECK(index.matching(path) == expected);
  }
}

}  // namespace
}  // namespace onnxlint
