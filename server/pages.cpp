#include "server/pages.h"

#include <fmt/format.h>

#include "linter/platform/files.h"
#include "linter/platform/path.h"
#include "linter/text/plain_text.h"
#include "linter/text/spelling.h"
#include "reporters/manual/manual.h"

namespace onnxlint::server {
namespace {

void write_read_only(const std::string& path, std::string_view text) {
  set_read_only(path, false);
  write_all(Descriptor(path, Access::overwrite).get(), text);
  set_read_only(path, true);
}

}  // namespace

std::string rule_page(const Rule& rule) { return fmt::format("# {}\n\n{}", rule.id, reporters::rule_markdown(rule)); }

Pages::~Pages() {
  for (const auto& [model, file] : dump_files_) set_read_only(file, false);
  for (const auto& [page, file] : rule_files_) set_read_only(file, false);
  if (std::error_code ignored; !folder_.empty()) fs::remove_all(folder_, ignored);
}

std::optional<Address> Pages::address_of(const std::string& uri) const {
  if (const std::optional<std::string> model = path_in(uri, dump_scheme)) return Address{*model, true};
  const std::optional<std::string> path = path_in(uri);
  if (!path) return std::nullopt;
  for (const auto& [model, file] : dump_files_) {
    if (file == path) return Address{model, true};
  }
  return Address{*path, style_ == PageStyle::in_place && has_extension(*path, ".onnx")};
}

std::string Pages::uri_of(const Address& address) const {
  if (address.is_dump && style_ == PageStyle::on_request) return uri_for(address.path, dump_scheme);
  return uri_for(address.is_dump && has_file_for(address.path) ? dump_files_.at(address.path) : address.path);
}

// Each has a folder of its own, so that it can keep the model's name.
std::string Pages::new_file(const std::string& name) {
  if (folder_.empty()) folder_ = make_temporary_folder();
  const fs::path own = fs::path(folder_) / std::to_string(++file_count_);
  if (std::error_code error; !fs::create_directory(own, error)) throw IoError(error.message());
  return *path_in(uri_for((fs::canonical(own) / name).generic_string()));
}

void Pages::write_dump(const std::string& model, std::string_view text) {
  if (style_ != PageStyle::temporary) return;
  if (!has_file_for(model)) dump_files_.emplace(model, new_file(fs::path(model).stem().string() + ".onnxdump"));
  write_read_only(dump_files_.at(model), text);
}

std::string Pages::uri_of(const Rule& rule) {
  if (style_ == PageStyle::on_request) {
    return fmt::format("{}:/{}.md?{}", rule_scheme, percent_encoded(rule.id), percent_encoded(root_.path));
  }
  const std::string page = rule_page(rule);
  if (!rule_files_.contains(page)) {
    const std::string file = new_file(replaced(rule.id, {{"/", "."}}) + ".md");
    write_read_only(file, page);
    rule_files_[page] = file;
  }
  return uri_for(rule_files_.at(page));
}

}  // namespace onnxlint::server
