// The upload handler of a model registry, as a CGI program: the web server passes the request's body on standard input,
// and sends on what is printed. In a server that stays up, make one `Linter` and call `respond` from any thread.
//
//   upload-check < model.onnx

#include <onnxlint/linter.hpp>

#include <array>
#include <iostream>
#include <optional>
#include <string>

namespace {

constexpr std::size_t largest_upload = std::size_t{256} << 20U;

struct Response {
  std::string status;
  std::string json = "{}\n";
};

std::optional<std::string> read_body(std::istream& request) {
  std::string body;
  std::array<char, 65536> piece{};
  while (request.read(piece.data(), piece.size()).gcount() > 0) {
    body.append(piece.data(), static_cast<std::size_t>(request.gcount()));
    if (body.size() > largest_upload) return std::nullopt;
  }
  return body;
}

Response respond(const onnxlint::Linter& linter, std::istream& request) {
  const std::optional<std::string> model = read_body(request);
  if (!model) return {"413 Content Too Large"};

  // The name is ours, so the sender cannot choose which `[[model]]` or `[[allow]]` applies. No data folder is given, so
  // the model cannot make the server read its own files.
  const onnxlint::Report report = linter.lint_bytes(*model, "upload.onnx");
  for (const onnxlint::Finding& finding : report.findings) {
    if (finding.fails) std::clog << "refused: " << finding.rule << ": " << finding.message << '\n';
  }
  for (const std::string& omission : report.not_checked) std::clog << "refused: not checked: " << omission << '\n';
  return {report.passed && report.not_checked.empty() ? "201 Created" : "422 Unprocessable Content", report.text};
}

}  // namespace

int main(int argc, char** argv) {
  // Each model is analysed in a new run of this program, so one that crashes or runs away costs only its own request.
  onnxlint::serve_if_worker(argc, argv);

  try {
    onnxlint::Options options;
    options.config = "policy.toml";  // Never an argument: CGI makes those of the query.
    const Response response = respond(onnxlint::Linter(options), std::cin);
    std::cout << "Status: " << response.status << "\nContent-Type: application/json\n\n" << response.json;
    return 0;
  } catch (const std::exception& error) {
    std::clog << "upload-check: " << error.what() << '\n';
    std::cout << "Status: 500 Internal Server Error\n\n";
    return 1;
  }
}
