#include <onnxlint/linter.h>

#include <catch2/catch_session.hpp>

int main(int argc, char** argv) {
  onnxlint_linter_serve_if_worker(argc, argv);
  return Catch::Session().run(argc, argv);
}
