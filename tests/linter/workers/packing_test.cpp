#include "linter/workers/packing.h"

#include <catch2/catch_test_macros.hpp>
#include <optional>
#include <vector>

#include "linter/platform/byte_source.h"
#include "linter/platform/files.h"

namespace onnxlint {
namespace {

struct Parcel {
  int number = 0;
  std::optional<std::string> label;
  std::variant<bool, std::string, std::vector<double>> choice;
  std::pair<std::string, std::optional<int>> both;
  std::vector<Parcel> inner;

  bool operator==(const Parcel&) const = default;
};

Parcel sample_parcel() {
  return {7,
          std::string("a\0b", 3),
          std::vector{0.5, 2.0},
          {"key", 3},
          {{.choice = std::string("text")}, {.choice = true}}};
}

TEST_CASE("an aggregate comes back as it was packed") {
  CHECK(packing::unpack<Parcel>(packing::pack(sample_parcel())) == sample_parcel());
  CHECK(*packing::unpack<std::shared_ptr<Parcel>>(packing::pack(std::make_shared<Parcel>(sample_parcel()))) ==
        sample_parcel());
  CHECK_FALSE(packing::unpack<std::shared_ptr<Parcel>>(packing::pack(std::shared_ptr<Parcel>())));
}

TEST_CASE("a message that is cut short anywhere is refused") {
  const std::string bytes = packing::pack(sample_parcel());
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    CHECK_THROWS_AS(packing::unpack<Parcel>(std::string_view(bytes).substr(0, size)), std::runtime_error);
  }
}

TEST_CASE("an open file arrives as a handle of the receiver's own") {
  Descriptor sent = make_memory_file("content");
  auto received = packing::unpack<Descriptor>(packing::pack(sent));
  sent.close();
  ByteSource bytes(std::move(received));
  CHECK(bytes.read(0, 100) == "content");
  CHECK_FALSE(packing::unpack<Descriptor>(packing::pack(Descriptor())).is_open());
}

}  // namespace
}  // namespace onnxlint
