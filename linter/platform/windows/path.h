#pragma once

// The standard path holds UTF-16 and backslashes here. This one converts at the system's door, so that patterns,
// baselines and reports see the same text as elsewhere.

#include <compare>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace onnxlint::fs {

using std::filesystem::copy_options;
using std::filesystem::directory_options;
using std::filesystem::file_status;
using std::filesystem::file_time_type;
using std::filesystem::file_type;
using std::filesystem::filesystem_error;

class path {
 public:
  class iterator;

  path() = default;
  path(std::string text);
  path(std::string_view text) : path(std::string(text)) {}
  path(const char* text) : path(std::string(text)) {}
  explicit path(const std::filesystem::path& wide);

  operator std::string() const { return text_; }
  [[nodiscard]] const std::string& native() const { return text_; }
  [[nodiscard]] const char* c_str() const { return text_.c_str(); }
  [[nodiscard]] std::string string() const { return text_; }
  [[nodiscard]] std::string generic_string() const { return text_; }
  [[nodiscard]] bool empty() const { return text_.empty(); }
  /// As the system takes it, however long it is.
  [[nodiscard]] std::filesystem::path for_system() const;
  /// In the form that has no limit on its length, and so takes any names after it.
  [[nodiscard]] std::filesystem::path extended() const;

  [[nodiscard]] path root_path() const { return path(wide().root_path()); }
  [[nodiscard]] path relative_path() const { return path(wide().relative_path()); }
  [[nodiscard]] path parent_path() const { return path(wide().parent_path()); }
  [[nodiscard]] path filename() const { return path(wide().filename()); }
  [[nodiscard]] path stem() const { return path(wide().stem()); }
  [[nodiscard]] path extension() const { return path(wide().extension()); }
  [[nodiscard]] bool has_root_name() const { return wide().has_root_name(); }
  [[nodiscard]] bool has_relative_path() const { return wide().has_relative_path(); }
  [[nodiscard]] bool has_parent_path() const { return wide().has_parent_path(); }
  [[nodiscard]] bool has_filename() const { return wide().has_filename(); }
  [[nodiscard]] bool has_extension() const { return wide().has_extension(); }
  /// One that starts with a slash counts, since no folder can be put before it.
  [[nodiscard]] bool is_absolute() const { return text_.starts_with('/') || wide().is_absolute(); }
  [[nodiscard]] bool is_relative() const { return !is_absolute(); }
  [[nodiscard]] path lexically_normal() const { return path(wide().lexically_normal()); }
  [[nodiscard]] path lexically_relative(const path& base) const { return path(wide().lexically_relative(base.wide())); }
  [[nodiscard]] path lexically_proximate(const path& base) const {
    return path(wide().lexically_proximate(base.wide()));
  }

  path& replace_extension(const path& other = {}) { return *this = path(wide().replace_extension(other.wide())); }
  path& replace_filename(const path& other) { return *this = path(wide().replace_filename(other.wide())); }
  path& operator/=(const path& other) { return *this = path(wide() / other.wide()); }
  path& operator+=(const path& other) { return *this = path(text_ + other.text_); }
  friend path operator/(path one, const path& other) { return one /= other; }
  friend bool operator==(const path& one, const path& other) { return one.wide() == other.wide(); }
  friend std::strong_ordering operator<=>(const path& one, const path& other) { return one.wide() <=> other.wide(); }

  [[nodiscard]] iterator begin() const;
  [[nodiscard]] iterator end() const;

 private:
  [[nodiscard]] std::filesystem::path wide() const;

  std::string text_;
};

class path::iterator {
 public:
  using iterator_category = std::input_iterator_tag;
  using value_type = path;
  using difference_type = std::ptrdiff_t;

  iterator() = default;
  explicit iterator(std::vector<path> parts) : parts_(std::move(parts)) {}

  path operator*() const { return left() > 0 ? parts_[taken_] : path(); }
  iterator& operator++() {
    ++taken_;
    return *this;
  }
  iterator operator++(int) {
    iterator before = *this;
    ++*this;
    return before;
  }
  bool operator==(const iterator& other) const { return left() == other.left(); }

 private:
  [[nodiscard]] std::size_t left() const { return parts_.size() - taken_; }

  std::vector<path> parts_;
  std::size_t taken_ = 0;
};

namespace detail {

template <class T>
decltype(auto) outward(T& value) {
  if constexpr (std::convertible_to<T&, path>) {
    return path(value).for_system();
  } else {
    return (value);
  }
}

// "No such file or directory" reads the same on every system, and in every language.
inline void reword(std::error_code& error) {
  const std::error_condition usual = error.default_error_condition();
  error.assign(usual.value(), usual.category());
}
void reword(const auto& /*other*/) {}

template <class Function, class... Arguments>
auto call(const Function& function, Arguments&... arguments) {
  auto result = function(outward(arguments)...);
  (reword(arguments), ...);
  if constexpr (std::same_as<decltype(result), std::filesystem::path>) {
    return path(result);
  } else {
    return result;
  }
}

}  // namespace detail

#define ONNXLINT_FORWARD(name)                                                                        \
  auto name(auto&&... arguments) {                                                                    \
    return detail::call([](auto&&... each) { return std::filesystem::name(each...); }, arguments...); \
  }
ONNXLINT_FORWARD(canonical)
ONNXLINT_FORWARD(copy_file)
ONNXLINT_FORWARD(create_directories)
ONNXLINT_FORWARD(create_directory)
ONNXLINT_FORWARD(equivalent)
ONNXLINT_FORWARD(exists)
ONNXLINT_FORWARD(file_size)
ONNXLINT_FORWARD(hard_link_count)
ONNXLINT_FORWARD(is_directory)
ONNXLINT_FORWARD(is_empty)
ONNXLINT_FORWARD(is_fifo)
ONNXLINT_FORWARD(is_other)
ONNXLINT_FORWARD(is_regular_file)
ONNXLINT_FORWARD(is_symlink)
ONNXLINT_FORWARD(last_write_time)
ONNXLINT_FORWARD(read_symlink)
ONNXLINT_FORWARD(remove)
ONNXLINT_FORWARD(remove_all)
ONNXLINT_FORWARD(status)
ONNXLINT_FORWARD(symlink_status)
ONNXLINT_FORWARD(temp_directory_path)
ONNXLINT_FORWARD(weakly_canonical)
#undef ONNXLINT_FORWARD

/// Without links and short names, as on the other systems and as Git gives it.
path current_path();
path current_path(std::error_code& error);
path absolute(const path& file);
path absolute(const path& file, std::error_code& error);
path proximate(const path& file, const path& base = current_path());
path proximate(const path& file, std::error_code& error);
path proximate(const path& file, const path& base, std::error_code& error);

class directory_entry {
 public:
  directory_entry() = default;
  explicit directory_entry(fs::path file) : path_(std::move(file)) {}

  [[nodiscard]] const fs::path& path() const { return path_; }
  bool is_directory(auto&... error) const { return fs::is_directory(path_, error...); }
  bool is_regular_file(auto&... error) const { return fs::is_regular_file(path_, error...); }
  /// A junction counts, since it leads elsewhere just as well.
  bool is_symlink(std::error_code& error) const;
  auto operator<=>(const directory_entry&) const = default;

 private:
  fs::path path_;
};

template <class Standard>
class Listing {
 public:
  Listing() = default;
  explicit Listing(const path& folder, auto&&... more)
      : folder_(folder), extended_(folder.extended()), at_(extended_, more...) {
    arrive(more...);
  }

  const directory_entry& operator*() const { return entry_; }
  const directory_entry* operator->() const { return &entry_; }
  void operator++() {
    ++at_;
    arrive();
  }
  void increment(std::error_code& error) {
    at_.increment(error);
    arrive(error);
  }
  void disable_recursion_pending() { at_.disable_recursion_pending(); }
  bool operator==(const Listing& other) const { return at_ == other.at_; }
  [[nodiscard]] Listing begin() const { return *this; }
  [[nodiscard]] Listing end() const { return {}; }

 private:
  void arrive(auto&... outcome) {
    (detail::reword(outcome), ...);
    if (at_ == Standard()) return;
    const std::wstring& whole = at_->path().native();
    const std::filesystem::path rest = whole.substr(whole.find_first_not_of(L'\\', extended_.native().size()));
    entry_ = directory_entry(folder_ / path(rest));
  }

  path folder_;
  std::filesystem::path extended_;
  Standard at_;
  directory_entry entry_;
};

using directory_iterator = Listing<std::filesystem::directory_iterator>;
using recursive_directory_iterator = Listing<std::filesystem::recursive_directory_iterator>;

}  // namespace onnxlint::fs
