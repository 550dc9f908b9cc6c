#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "linter/load/identify/kinds.h"
#include "linter/model/wording.h"

namespace onnxlint {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view from_pytorch =
    "load it in PyTorch and export it with `torch.onnx.export`; renaming the file does not convert it";
constexpr std::string_view from_weights =
    "it holds weights but no graph: load them into the model's code, and export that with `torch.onnx.export` or "
    "`optimum-cli export onnx`";
constexpr std::string_view from_keras = "load it in Keras and convert it with `tf2onnx.convert.from_keras`";
constexpr std::string_view from_source = "lint the ONNX model that it was made from";
constexpr std::string_view wrong_file = "check the path, and the order of the arguments that named it";
constexpr std::string_view unpack = "unpack it, and lint the `.onnx` file inside";

struct Signature {
  std::string_view magic;
  std::string_view kind;
  std::string_view help;
  std::size_t offset = 0;
};

constexpr auto signatures = std::to_array<Signature>({
    {"\x80\x02\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20", "a PyTorch checkpoint in the old pickle format", from_pytorch},
    {"\x89HDF\r\n", "an HDF5 file, such as a Keras model", from_keras},
    {"\x93NUMPY", "a NumPy array", wrong_file},
    {"GGUF", "a GGUF model", "run it with llama.cpp, or export the original model with `optimum-cli export onnx`"},
    {"TFL3", "a TFLite (TensorFlow Lite) model", "convert it with `python -m tf2onnx.convert --tflite`", 4},
    {"ORTM", "a model in ONNX Runtime's ORT format (`.ort`)", from_source, 4},
    {"ET12", "an ExecuTorch program", "export the PyTorch model with `torch.onnx.export`", 4},
    {"ptrt", "a TensorRT engine", from_source},
    {"ftrt", "a TensorRT engine", from_source},
    {"\x1f\x8b\x08", "compressed with gzip", "decompress it with `gunzip`, or `tar -xzf` if it is an archive"},
    {"1AY&SY", "compressed with bzip2", "decompress it with `bunzip2`", 4},
    {"\xfd\x37zXZ\0"sv, "compressed with xz", "decompress it with `unxz`"},
    {"\x28\xb5\x2f\xfd", "compressed with Zstandard (zstd)", "decompress it with `unzstd`"},
    {"\x04\x22\x4d\x18", "compressed with LZ4", "decompress it with `unlz4`"},
    {"\x78\x9c", "compressed with zlib", "decompress it, as with Python's `zlib.decompress`"},
    {"\x78\xda", "compressed with zlib", "decompress it, as with Python's `zlib.decompress`"},
    {"7z\xbc\xaf\x27\x1c", "a 7-Zip archive", unpack},
    {"Rar!\x1a\x07", "a RAR archive", unpack},
    {"ustar\0"sv, "a tar archive", unpack, 257},
    {"ustar  \0"sv, "a tar archive", unpack, 257},
    {"\x89PNG", "a PNG image", wrong_file},
    {"\xff\xd8\xff", "a JPEG image", wrong_file},
    {"GIF87a", "a GIF image", wrong_file},
    {"GIF89a", "a GIF image", wrong_file},
    {"WEBPVP8", "a WebP image", wrong_file, 8},
    {"II*\0"sv, "a TIFF image", wrong_file},
    {"MM\0*"sv, "a TIFF image", wrong_file},
    {"WAVEfmt", "a WAV sound", wrong_file, 8},
    {"%PDF-", "a PDF document", wrong_file},
    {"\177ELF", "an ELF executable or library", wrong_file},
    {"\xcf\xfa\xed\xfe", "a Mach-O executable or library", wrong_file},
    {"\xca\xfe\xba\xbe", "a Mach-O or Java executable", wrong_file},
    {"\0asm\x01"sv, "a WebAssembly executable", wrong_file},
    {"\0\x05\x16\x07"sv, "the AppleDouble metadata that macOS keeps beside a file",
     "delete it, or exclude `._*` files"},
});

template <class T>
T number_at(std::string_view head, std::size_t offset) {
  T value = 0;
  if (offset + sizeof(T) <= head.size()) std::memcpy(&value, &head[offset], sizeof(T));
  return value;
}

// The names of the members stand before each, and all together at the end.
Unreadable identify_zip(const Sample& sample) {
  constexpr auto by_member = std::to_array<Signature>({
      {"/constants.pkl", "a PyTorch TorchScript archive (zip)", from_pytorch},
      {"/data.pkl", "a PyTorch checkpoint (a zip archive from `torch.save`)", from_pytorch},
      {"/archive_format", "a PyTorch exported program (a `.pt2` zip archive)", from_pytorch},
      {"model.weights.h5", "a Keras model (a zip archive)", from_keras},
      {".onnx", "a zip archive", unpack},
      {".npy", "a zip archive of NumPy arrays (`.npz`)", wrong_file},
  });
  for (const Signature& member : by_member) {
    if (!contains(sample.head, member.magic) && !contains(sample.tail, member.magic)) continue;
    return is_instead(member.kind, fmt::format("it has a member named `*{}`", member.magic), member.help);
  }
  return is_instead("a zip archive", first_bytes(sample.head, 4), unpack);
}

bool is_pickle(const Sample& sample) {
  const std::string_view head = sample.head;
  const bool has_protocol = head.size() > 3 && head[0] == '\x80' && head[1] >= 2 && head[1] <= 5;
  // A frame follows the protocol from version 4 on. Every pickle ends in a full stop.
  if (has_protocol) return sample.tail.ends_with('.') || head[2] == '\x95' || head[2] == 'c' || head[2] == '}';
  // The oldest protocols start with a class, a dictionary or a list.
  if (head.starts_with('c') && contains(head.substr(0, 200), "\np0\n")) return true;
  constexpr std::array old_starts{"(dp0\n"sv, "(lp0\n"sv, "ccopy_reg\n"sv, "}q\0"sv, "]q\0"sv};
  return std::ranges::any_of(old_starts, [&](std::string_view start) { return head.starts_with(start); });
}

}  // namespace

std::string first_bytes(std::string_view head, std::size_t count) {
  const std::string_view start = head.substr(0, count);
  const std::vector<unsigned char> bytes(start.begin(), start.end());
  return fmt::format("it starts with the bytes `{:02x}`", fmt::join(bytes, " "));
}

Verdict identify_by_signature(const Sample& sample) {
  const std::string_view head = sample.head;
  if (head.starts_with("PK\x03\x04") || head.starts_with("PK\x05\x06")) return identify_zip(sample);
  for (const Signature& signature : signatures) {
    if (!has_at(head, signature.offset, signature.magic)) continue;
    const std::string_view word = signature.magic.substr(0, signature.magic.find_first_of(" \0"sv));
    return is_instead(signature.kind,
                      signature.offset == 0 ? first_bytes(head, signature.magic.size())
                                            : fmt::format("it has the mark `{}` at byte {}", word, signature.offset),
                      signature.help);
  }
  if (const auto header = number_at<std::uint64_t>(head, 0);
      header >= 2 && header <= 100'000'000 && has_at(head, 8, "{") && (header < 16 || contains(head, "\""))) {
    return is_instead("a safetensors file", "it starts with a JSON header of " + byte_size(header), from_weights);
  }
  if (is_pickle(sample)) {
    return is_instead("a Python pickle", first_bytes(head, 3),
                      "if you trust it, unpickle it and export the model to ONNX; save a `ModelProto` with "
                      "`onnx.save_model`");
  }
  if (head.starts_with("MZ") &&
      (has_at(head, number_at<std::uint32_t>(head, 0x3C), "PE\0\0"sv) || has_at(head, 2, "\x90"))) {
    return is_instead("a Windows executable or library", first_bytes(head, 2), wrong_file);
  }
  if (head.starts_with("BM") && number_at<std::uint32_t>(head, 2) == sample.bytes.size()) {
    return is_instead("a BMP image", first_bytes(head, 2), wrong_file);
  }
  return std::nullopt;
}

}  // namespace onnxlint
