#include <catch2/catch_session.hpp>

#include "linter/library/linter.h"

int main(int argc, char** argv) {
  onnxlint::Linter::serve_if_worker(std::vector<std::string>(argv + 1, argv + argc));
  return Catch::Session().run(argc, argv);
}
