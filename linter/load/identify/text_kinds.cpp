#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "linter/load/identify/kinds.h"
#include "linter/load/lfs_pointer.h"
#include "linter/load/text/scanner.h"
#include "linter/model/wording.h"
#include "linter/text/encoding.h"
#include "linter/text/spelling.h"

namespace onnxlint {
namespace {

constexpr std::string_view spaces = " \t\r\n";
constexpr std::string_view failed_download =
    "if it was downloaded, the server sent this in place of the model: check the address and your access to it";

std::string first_line(std::string_view text) {
  return "it starts with " + quote(text.substr(0, text.find_first_of("\r\n")));
}

Unreadable describe_lfs_pointer(ByteSource& bytes) {
  const std::optional<std::uint64_t> size = lfs_content_size(bytes);
  return is_instead(
      "a Git LFS pointer",
      fmt::format("it stands for {} that was never fetched", size ? "a file of " + byte_size(*size) : "a file"),
      "run `git lfs install` and `git lfs pull`; in GitHub Actions, give `actions/checkout` `lfs: true`");
}

// The text of the first element with this tag, or nothing.
std::string_view element_text(std::string_view text, std::string_view lower, std::string_view tag) {
  const std::size_t start = lower.find(tag);
  if (start == std::string_view::npos) return {};
  text.remove_prefix(start + tag.size());
  return text.substr(0, text.find('<'));
}

Verdict identify_markup(std::string_view text) {
  if (!text.starts_with('<') || !contains(text, ">")) return std::nullopt;
  const std::string lower = lower_case(text);
  const auto has = [&](std::string_view part) { return contains(lower, part); };
  if (has("<!doctype html") || has("<html") || has("<head>") || has("<body") || has("<a href") || has("<h1>")) {
    const std::string_view title = element_text(text, lower, "<title>");
    return is_instead("an HTML page", title.empty() ? first_line(text) : "its title is " + quote(title),
                      "download the file itself, not the page about it: use the `raw` link on GitHub or `resolve` on "
                      "Hugging Face, follow redirects (`curl -L`), and check whether it needs a login");
  }
  if (has("<net ") && has("<layers")) {
    return is_instead("an OpenVINO model in XML", first_line(text), "lint the ONNX model that it was made from");
  }
  if (has("<error")) {
    const std::string_view reason = element_text(text, lower, "<message>");
    return is_instead("an XML error page", reason.empty() ? first_line(text) : "it says " + quote(reason),
                      failed_download);
  }
  if (has("<svg")) return is_instead("an SVG image", first_line(text), "check the path");
  if (!lower.starts_with("<?xml") && !has("</")) return std::nullopt;
  return is_instead("an XML document", first_line(text), failed_download);
}

Verdict identify_json(std::string_view text) {
  Scanner in(text);
  const bool is_object = in.accept("{") && in.at_any_of("\"}");
  if (!is_object && !(text.starts_with('[') && in.accept("[") && in.at_any_of("{[\"]0123456789"))) return std::nullopt;
  const std::string_view start = text.substr(0, 200);
  const bool is_error = contains(start, "\"error") || contains(start, "\"message\"") || contains(start, "\"detail\"");

  return is_instead(
      is_error ? "a JSON error page" : "a JSON document", first_line(replaced(start, {{"\n", " "}})),
      is_error ? failed_download : "check the path: a model in JSON has the keys `ir_version` and `graph`");
}

Verdict identify_protobuf_text(std::string_view text) {
  Scanner in(text);
  const std::string_view first = in.identifier();
  if (!in.at_any_of(":{")) return std::nullopt;
  if (first == "saved_model_schema_version" || first == "meta_graphs") {
    return is_instead("a TensorFlow SavedModel in protobuf text", first_line(text),
                      "convert its folder with `python -m tf2onnx.convert --saved-model`");
  }
  if (contains(text, "op_type:")) {
    return is_instead("a lone graph or node in protobuf text", "it has `op_type` fields, but no `graph` around them",
                      "wrap the graph with `onnx.helper.make_model` before saving it");
  }
  if (contains(text, "node {") && contains(text, " op:")) {
    return is_instead("a TensorFlow GraphDef in protobuf text", "its nodes have `op` fields, where ONNX has `op_type`",
                      "convert it with `python -m tf2onnx.convert --graphdef`");
  }
  if (contains(text, "layer {") && contains(text, "bottom:")) {
    return is_instead("a Caffe network in protobuf text", "it has `layer` fields", "convert it to ONNX first");
  }
  return std::nullopt;
}

Verdict identify_reference(std::string_view text) {
  if (text.starts_with("outs:") && contains(text, "md5:")) {
    return is_instead("a DVC pointer", first_line(text), "run `dvc pull`, and lint the file that it names");
  }
  const std::string_view line = text.substr(0, text.find_last_not_of(spaces) + 1);
  if (line.size() > 4096 || contains(line, "\n")) return std::nullopt;
  if (contains(line, "annex/objects/"))
    return is_instead("a git-annex pointer", first_line(line), "run `git annex get`");
  const bool is_one_word = !contains(line, " ");
  if (contains(line, "://") && is_one_word)
    return is_instead("a web address", first_line(line), "download what it names");
  const bool is_path = line.starts_with("../") || line.starts_with("./") ||
                       (is_one_word && (contains(line, "/") || line.ends_with(".onnx")));
  if (!is_path) return std::nullopt;
  return is_instead("a symbolic link (symlink) checked out as text", "all it holds is the path " + quote(line),
                    "lint the file at that path, or set `git config core.symlinks true` and check out again");
}

// Every model starts with the byte 08 and a small number.
bool is_base64_model(std::string_view text) {
  return text.size() >= 16 && text.starts_with("CA") && std::ranges::all_of(text, [](unsigned char c) {
           return std::isalnum(c) != 0 || c == '+' || c == '/' || c == '=' || c == '\n';
         });
}

}  // namespace

Verdict identify_text(const Sample& sample) {
  if (is_lfs_pointer(sample.bytes)) return describe_lfs_pointer(sample.bytes);
  const std::string decoded = decode_text(sample.head);
  if (!is_plain_text(decoded)) return std::nullopt;
  const std::string_view text =
      std::string_view(decoded).substr(std::min(decoded.find_first_not_of(spaces), decoded.size()));
  if (text.empty()) {
    if (sample.bytes.size() > sample.head.size()) return std::nullopt;
    return Unreadable{.message = "the file is empty but for white space", .help = std::string(fetch_again)};
  }
  for (const auto test : {identify_markup, identify_json, identify_protobuf_text}) {
    if (Verdict verdict = test(text)) return verdict;
  }
  if (!count_utf8_sequences(text)) return std::nullopt;
  if (is_base64_model(text)) return is_instead("base64 text", first_line(text), "decode it with `base64 -d`");
  if (text.starts_with("7767517")) {
    return is_instead("an ncnn parameter file", first_line(text), "lint the ONNX model that it was made from");
  }
  if (text.starts_with("b'\\x08") || text.starts_with("b\"\\x08")) {
    return is_instead("the printed form of Python bytes", first_line(text), "save the model with `onnx.save_model`");
  }
  if (text.starts_with("graph ") && contains(text, "%")) {
    return is_instead("a listing from `onnx.helper.printable_graph`", first_line(text),
                      "such a listing cannot be read back: save the model with `onnx.save_model`");
  }
  if (Verdict verdict = identify_reference(text)) return verdict;
  return is_instead("plain text", first_line(text),
                    fmt::format("a text model starts like `<ir_version: 10, ...>`; {}", failed_download));
}

}  // namespace onnxlint
