#include <fmt/format.h>
#include <unistd.h>

#include <catch2/matchers/catch_matchers_string.hpp>
#include <cstdio>
#include <random>

#include "tests/linter/load/wire_bytes.h"

namespace onnxlint {
namespace {

using namespace wire_bytes;
using namespace std::string_literals;
using Catch::Matchers::ContainsSubstring;

std::string weights(int count) {
  std::string bytes;
  for (int index = 1; index <= count; ++index) {
    const float value = 0.37F / static_cast<float>(index);
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  }
  return bytes;
}

const std::string tensor = number(1, 100) + number(2, 1) + field(8, "w") + field(9, weights(100));
// The second node is 13 bytes long, and so starts with CR and LF.
const std::string graph = field(1, field(1, "x") + field(1, "w") + field(2, "t") + field(4, "Add")) +
                          field(1, field(1, "t") + field(2, "yy") + field(4, "Relu")) + field(2, "g") +
                          field(5, tensor) + field(11, field(1, "x")) + field(12, field(1, "yy"));
const std::string model = model_of(graph);

std::string message_for(const std::string& bytes) {
  const Unreadable unreadable = must_refuse(bytes);
  CHECK_FALSE(unreadable.help.empty());
  return unreadable.message;
}

// A sparse file, which takes no room on the disk.
std::string message_for_large(const std::string& head, off_t size) {
  std::FILE* file = std::tmpfile();
  REQUIRE(file);
  const bool is_made = write(fileno(file), head.data(), head.size()) > 0 && ftruncate(fileno(file), size) == 0;
  const std::shared_ptr<ByteSource> bytes = ByteSource::duplicate(fileno(file));
  std::fclose(file);
  REQUIRE(is_made);
  return std::get<Unreadable>(load_model(bytes)).message;
}

}  // namespace

TEST_CASE("a file of another kind is named") {
  const std::string pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 2048\n";
  const std::string tensorflow = field(1, field(1, "x") + field(2, "Placeholder"));
  const std::vector<std::pair<std::string, std::string>> kinds{
      {"", "empty"},
      {"\r\n", "empty"},
      {pointer, "Git LFS"},
      {as_utf16(replaced(pointer, "\n", "\r\n")), "Git LFS"},
      {"\n<!DOCTYPE html><title>Sign in</title>", "HTML"},
      {"<?xml version=\"1.0\"?><Error><Message>Access Denied</Message></Error>", "XML error"},
      {"<soap:Envelope></soap:Envelope>", "XML"},
      {R"({"error": "Invalid credentials"})", "JSON error"},
      {R"({"domain": "speech"})", "JSON document"},
      {"Entry not found", "plain text"},
      {"../../blobs/5f1c", "symlink"},
      {"\x89PNG\r\n\x1a\n", "PNG image"},
      {"\xff\xd8\xff\xe0", "JPEG image"},
      {"PK\3\4....model.onnx", "zip archive"},
      {"PK\3\4....archive/data.pkl", "PyTorch checkpoint"},
      {"PK\3\4....m/data.pkl" + std::string(100000, '.') + "m/constants.pkl", "TorchScript"},
      {"\x80\x02\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a", "PyTorch"},
      {"\x80\x04\x95\1\1\1.", "pickle"},
      {"connx.onnx_ml_pb2\nModelProto\np0\n(tRp1\n.", "pickle"},
      {"\x89HDF\r\n\x1a\n", "Keras"},
      {"\x93NUMPY\1", "NumPy"},
      {"\x08\0\0\0\0\0\0\0{\"a\":{}}"s, "safetensors"},
      {"GGUF\3", "GGUF"},
      {"\x1c\0\0\0TFL3"s, "TFLite"},
      {"\x14\0\0\0ORTM"s, "ORT"},
      {"\x1f\x8b\x08", "gzip"},
      {"model.onnx" + std::string(247, '\0') + "ustar\0"s + model, "tar"},
      {"\177ELF\2", "executable"},
      {tensorflow, "TensorFlow GraphDef"},
      {number(1, 1) + field(2, field(1, field(4, "serve")) + field(2, tensorflow)), "TensorFlow SavedModel"},
      {"node {\n  name: \"x\"\n  op: \"Placeholder\"\n}", "TensorFlow GraphDef"},
      {"saved_model_schema_version: 1", "TensorFlow SavedModel"},
      {tensor, "lone tensor"},
      {number(1, 2) + number(2, 7) + field(7, "\x08\x01"), "lone tensor"},
      {graph, "lone graph"},
      {weights(100), "external data"},
      {std::string(500, '\0'), "all zeros"},
      {number(1, 8) + field(8, number(2, 17)), "no graph"},
      {model_of(nested_graph(34)), "nested deeper"},
  };
  for (const auto& [bytes, kind] : kinds) CHECK_THAT(message_for(bytes), ContainsSubstring(kind));
  CHECK_THAT(must_refuse(pointer).notes.at(0), ContainsSubstring("2.0 KiB"));
}

TEST_CASE("a model cut at any byte is called truncated") {
  const std::size_t graph_end = model.size() - 4;
  for (std::size_t size = 3; size < model.size(); ++size) {
    if (size == graph_end) continue;  // That is a whole model without opset imports.
    const Unreadable unreadable = must_refuse(model.substr(0, size));
    CAPTURE(size);
    CHECK_THAT(unreadable.message + unreadable.notes.at(0), ContainsSubstring("truncated"));
  }
  const Unreadable unreadable = must_refuse(model.substr(0, 200));
  CHECK_THAT(unreadable.message, ContainsSubstring("at byte 200"));
  CHECK_THAT(unreadable.notes.at(0), ContainsSubstring(fmt::format("{} bytes of {}", graph_end - 200, graph_end)));
}

TEST_CASE("other damage is told from truncation") {
  std::string with_replacements;
  std::string from_latin1;
  for (const char byte : model) {
    const auto code = static_cast<unsigned char>(byte);
    with_replacements += code < 0x80 ? std::string{byte} : "\xEF\xBF\xBD";
    from_latin1 += code < 0x80 ? std::string{byte}
                               : std::string{static_cast<char>(0xC0 | code >> 6), static_cast<char>(code & 0xBF)};
  }
  CHECK_THAT(message_for(with_replacements), ContainsSubstring("UTF-8 text"));
  CHECK_THAT(message_for(from_latin1), ContainsSubstring("UTF-8 text"));
  CHECK_THAT(message_for(as_utf16(model)), ContainsSubstring("UTF-16 text"));
  CHECK_THAT(message_for(replaced(model, "\n", "\r\n")), ContainsSubstring("line endings from LF to CRLF"));
  CHECK_THAT(message_for(replaced(model, "\r\n", "\n")), ContainsSubstring("line endings from CRLF to LF"));
  CHECK_THAT(message_for(std::string(model).erase(200, 7)), ContainsSubstring("7 bytes shorter"));
  CHECK_THAT(message_for(model + "\n"), ContainsSubstring("1 stray byte"));
  CHECK_THAT(message_for(model.substr(0, 200) + std::string(model.size() - 200, '\0')),
             ContainsSubstring("ends in zeros"));

  std::string flipped = model;
  const std::size_t at = model.find(field(4, "Relu"));
  flipped[at] = '\x27';
  CHECK(must_refuse(flipped).byte_offset == at);
  CHECK_THAT(message_for(flipped), ContainsSubstring(fmt::format("corrupt at byte {}", at)));
}

TEST_CASE("random bytes are not given a name") {
  std::mt19937 random(3);  // NOLINT(bugprone-random-generator-seed): the test must repeat.
  for (int round = 0; round < 500; ++round) {
    std::string junk(64 + (random() % 500), '\0');
    for (char& byte : junk) byte = static_cast<char>(random());
    CHECK_THAT(message_for(junk), ContainsSubstring("nor of any kind"));
  }
}

TEST_CASE("a model that holds the signature of another kind is still a model") {
  const std::string doc = field(6, "TFL3" + std::string(249, ' ') + "ustar\0 <html> PK\3\4"s);
  CHECK(must_load(doc + model)->node_count == 2);
}

TEST_CASE("the limits on size are stated") {
  CHECK_THAT(message_for_large(model, off_t{1} << 31), ContainsSubstring("2 GiB"));
  CHECK_THAT(message_for_large("GGUF\3", off_t{1} << 33), ContainsSubstring("GGUF"));
  CHECK_THAT(message_for_large("<ir_version: 8>", off_t{1} << 29), ContainsSubstring("256.0 MiB"));
}

}  // namespace onnxlint
