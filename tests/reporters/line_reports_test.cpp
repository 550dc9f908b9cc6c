#include <catch2/catch_test_macros.hpp>

#include "tests/reporters/sample_run.h"

namespace onnxlint::reporters {
namespace {

FileReport series(int length, Severity severity = Severity::warning) {
  FileReport file{.path = "m.onnx"};
  for (int i = 1; i <= length; ++i) file.findings.push_back(bare_finding("dead-node", severity, std::to_string(i)));
  return file;
}

std::string arrow_line(Location at) {
  Finding finding = bare_finding("r", Severity::note, "m");
  finding.location = std::move(at);
  const std::string text = render("text", {{.path = "m", .findings = {finding}}});
  const std::size_t start = text.find("-->");
  return text.substr(start, text.find('\n', start) - start);
}

}  // namespace

TEST_CASE("text shows every part of a finding") {
  CHECK(render("text", {{.path = "m.onnx", .findings = {full_finding()}, .allowed = 2}}) ==
        "warning[dead-node]: `y` reaches no output\n"
        "  --> m.onnx, node `act` in graph `main`\n"
        "   |  float[N,3] y = Relu(x)\n"
        "   = note: `w` goes with it\n"
        "   = note: so does `b`\n"
        "   = help: remove it\n"
        "\n"
        "Linted 1 file: 1 warning (2 allowed).\n"
        "For more about a rule, run `onnxlint explain dead-node`.\n");
}

TEST_CASE("text says as much of the place as is known") {
  CHECK(arrow_line({}) == "--> m");
  CHECK(arrow_line({.byte_offset = 7}) == "--> m, byte 7");
  CHECK(arrow_line({.graph = "main"}) == "--> m, graph `main`");
  CHECK(arrow_line({.graph = "main", .value = "x", .line = 3, .column = 9}) == "--> m:3:9, `x` in graph `main`");
  CHECK(arrow_line({.graph = "main", .op_type = "Relu"}) == "--> m, unnamed `Relu` node in graph `main`");
}

TEST_CASE("text puts a file's worst findings first") {
  const std::string text =
      render("text", {{.findings = {bare_finding("a", Severity::note, "m"), bare_finding("b", Severity::warning, "m"),
                                    bare_finding("c", Severity::error, "m")}}});
  CHECK(text.starts_with("error[c]"));
  CHECK(text.find("warning[b]") < text.find("note[a]"));
  CHECK(text.ends_with(": 1 error, 1 warning and 1 note.\nFor more about a rule, run `onnxlint explain c`.\n"));
}

TEST_CASE("text folds a long series, and still counts all of it") {
  const std::vector<FileReport> files{series(6)};
  CHECK(render("text", files)
            .find("]: 3\n  --> m.onnx\n\n"
                  "... and 3 more `dead-node` warnings in this file; `--no-fold` shows them all\n\n"
                  "Linted 1 file: 6 warnings.\n") != std::string::npos);
  const std::string unfolded = render("text", Run{.files = files, .fold = false});
  CHECK(unfolded.find("]: 6\n") != std::string::npos);
  CHECK(unfolded.find("--no-fold") == std::string::npos);
}

TEST_CASE("a series belongs to one file and one severity") {
  CHECK(render("text", {series(5), series(5)}).find("--no-fold") == std::string::npos);
  FileReport file = series(9, Severity::error);
  file.findings.push_back(bare_finding("dead-node", Severity::note, "lone"));
  CHECK(render("text", {file}).find("note[dead-node]: lone") != std::string::npos);
}

TEST_CASE("only a complete run looks like a pass") {
  const std::vector<FileReport> files{{.path = "a"}, {.path = "b"}};
  const std::vector<std::string> failures{"cannot open `c`"};
  CHECK(render("text", files) == "Linted 2 files: no findings.\n");
  CHECK(render("text", Run{}) == "error: the run is incomplete: no model was linted\n");
  CHECK(render("text", Run{.files = files, .failures = failures}) ==
        "Linted 2 files: nothing found in what was checked.\n"
        "error: the run is incomplete: 1 path could not be checked\n");
  CHECK(render("text", {{.path = "a", .complete = false}}).ends_with("incomplete: 1 file was not fully checked\n"));
}

TEST_CASE("colour sets off names and changes no character") {
  const std::vector<FileReport> files{{.findings = {full_finding(), bare_finding("r", Severity::error, "odd ` {}")}},
                                      series(6)};
  const std::string coloured = render("text", Run{.files = files, .colour = true});
  CHECK(coloured.find("\x1b[36m`w`\x1b[0m") != std::string::npos);
  CHECK(without_colour(coloured) == render("text", files));
}

TEST_CASE("concise gives true positions in text, and a column each in a binary model") {
  Finding in_text = bare_finding("r", Severity::note, "m");
  in_text.location = {.line = 4, .column = 3};
  CHECK(render("concise", {{.path = "a.onnx", .findings = {full_finding(), full_finding()}},
                           {.path = "b.onnxtxt", .findings = {in_text}}}) ==
        "a.onnx:1:1: warning: `y` reaches no output [dead-node]\n"
        "a.onnx:1:2: warning: `y` reaches no output [dead-node]\n"
        "b.onnxtxt:4:3: note: m [r]\n");
  CHECK(render("concise", {{.path = "clean.onnx"}}).empty());
}

TEST_CASE("a path cannot open a concise line with a CI command") {
  for (const std::string path : {"::error::x", "  ::error::x", "\u00a0::error::x", ":"}) {
    CHECK(render("concise", {{.path = path, .findings = {full_finding()}}}).starts_with("./" + path + ":1:1: "));
  }
  CHECK(render("concise", {{.path = "a::b", .findings = {full_finding()}}}).starts_with("a::b:1:1: "));
}

}  // namespace onnxlint::reporters
