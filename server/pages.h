#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "linter/engine/rule.h"
#include "server/positions.h"
#include "server/uris.h"

namespace onnxlint::server {

inline constexpr std::string_view dump_scheme = "onnxlint";
inline constexpr std::string_view rule_scheme = "onnxlint-rule";

/// How the client shows a text that is in no file.
enum class PageStyle : std::uint8_t {
  temporary,   ///< It cannot, so the server writes read-only files.
  on_request,  ///< It asks for the content of the two schemes above.
  in_place,    ///< It shows the dump when the model itself is opened. Rules' pages are files.
};

std::string rule_page(const Rule& rule);

/// The read-only documents: a binary model's dump, and a rule's page.
class Pages {
 public:
  Pages(PageStyle style, Root root) : style_(style), root_(std::move(root)) {}
  Pages(const Pages&) = delete;
  Pages& operator=(const Pages&) = delete;
  ~Pages();

  [[nodiscard]] PageStyle style() const { return style_; }
  /// Absent for what is neither a file nor a dump.
  [[nodiscard]] std::optional<Address> address_of(const std::string& uri) const;
  [[nodiscard]] std::string uri_of(const Address& address) const;

  [[nodiscard]] bool has_file_for(const std::string& model) const { return dump_files_.contains(model); }
  /// Does nothing unless dumps are files. Throws `IoError`, as `uri_of` a rule does.
  void write_dump(const std::string& model, std::string_view text);
  std::string uri_of(const Rule& rule);

 private:
  std::string new_file(const std::string& name);

  PageStyle style_;
  Root root_;
  std::string folder_;  // Empty until a file is needed.
  std::size_t file_count_ = 0;
  std::map<std::string, std::string> dump_files_;
  std::map<std::string, std::string> rule_files_;  // By their text, which a plugin may change.
};

}  // namespace onnxlint::server
