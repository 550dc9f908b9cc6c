#include "cli/overwriting.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "cli/jobs.h"
#include "cli/write_file.h"
#include "linter/config/find_config.h"
#include "linter/load/lfs_pointer.h"
#include "linter/platform/files.h"
#include "linter/platform/path.h"
#include "linter/run/model_jobs.h"
#include "linter/structure/data_files.h"
#include "linter/text/encoding.h"
#include "linter/text/spelling.h"

namespace onnxlint::cli {
namespace {

[[noreturn]] void refuse(std::string_view writer, std::string_view what, const std::string& file) {
  throw UserError(fmt::format("{} would overwrite {} `{}`", writer, what, file));
}

bool is_regular(const fs::path& file) {
  std::error_code ignored;
  return fs::is_regular_file(file, ignored);
}

bool is_same_file(const fs::path& one, const fs::path& other) {
  std::error_code ignored;
  return fs::equivalent(one, other, ignored);
}

bool is_same_file(const Input& input, const std::string& file) {
  // A stream's path, as from `--stdin-filename`, may name a model too.
  if (is_same_file(input.path, file)) return true;
  return input.spool.is_open() && file_id(input.spool.get()) == file_id(file);
}

// As it was named, and with its links resolved.
std::array<fs::path, 2> names_of(const std::string& file) {
  std::error_code ignored;
  const fs::path named = fs::absolute(file);
  return {fs::weakly_canonical(named.parent_path(), ignored) / named.filename(), fs::canonical(file, ignored)};
}

// As a report is, even one in colour or one that PowerShell has saved in UTF-16.
bool is_text(ByteSource& bytes) {
  constexpr std::size_t sample_size = 64 << 10;
  const std::string_view sample = bytes.read(0, sample_size);
  std::string text = decode_text(sample);
  std::erase(text, '\x1b');
  const std::optional<std::size_t> wide = count_utf8_sequences(text);
  // Nearly any bytes are valid UTF-16, but then few of them are ASCII.
  return wide && is_plain_text(text) && (!has_utf16_mark(sample) || *wide * 8 <= text.size());
}

bool may_keep_data_in(const Input& input, const std::string& file) {
  if (!input.data_folder) return false;
  std::error_code ignored;
  if (fs::hard_link_count(file, ignored) > 1 || fs::is_symlink(input.path, ignored)) return true;
  const std::string folder = fs::canonical(*input.data_folder, ignored);
  return std::ranges::any_of(names_of(file), [&](const fs::path& name) { return is_within(name.native(), folder); });
}

// The models in its folder and the one above. A report under a usual name must not cost the loading of them all.
std::vector<fs::path> models_near(const std::string& file) {
  static constexpr auto usual =
      std::to_array<std::string_view>({".json", ".sarif", ".xml", ".html", ".md", ".txt", ".log", ".csv"});
  std::vector<fs::path> models;
  if (std::ranges::any_of(usual, [&](std::string_view ending) { return has_extension(file, ending); })) return models;
  const fs::path own = names_of(file).back().parent_path();
  for (const fs::path& folder : {own, own.parent_path()}) {
    std::error_code error;
    for (fs::directory_iterator at(folder, error), end; !error && at != end; at.increment(error)) {
      if (has_model_extension(at->path().native()) && is_regular(at->path())) models.push_back(at->path());
    }
  }
  return models;
}

// The files themselves come first, and then the models that may have their data in one of them.
std::vector<Input> suspects_for(std::span<const std::string> files, std::span<const Input> inputs) {
  std::vector<Input> suspects;
  const auto add = [&](const fs::path& path) {
    const fs::path absolute = fs::absolute(path).lexically_normal();
    suspects.push_back({.path = path, .absolute_path = absolute, .data_folder = absolute.parent_path()});
  };
  std::ranges::for_each(files, add);
  for (const Input& input : inputs) {
    if (std::ranges::none_of(files, [&](const std::string& file) { return may_keep_data_in(input, file); })) continue;
    suspects.push_back({.path = input.path,
                        .absolute_path = input.absolute_path,
                        .data_folder = input.data_folder,
                        .spool = Descriptor::duplicate(input.spool.get())});
  }
  for (const std::string& file : files) std::ranges::for_each(models_near(file), add);
  return suspects;
}

// The one of `files` that the model has data in; empty if there is none. Given no files, its own path if it is more
// than some text that happens to load.
std::string file_held_by(const Subject& subject, const std::vector<std::string>& files) {
  if (files.empty()) return subject.model.node_count > 0 || !subject.model.opsets.empty() ? subject.input.path : "";
  Analyses analyses(subject.model);
  for (const DataFile& data : analyses.get<DataFiles>().all()) {
    for (const std::string& file : files) {
      if (is_same_file(data.file.path, file)) return file;
    }
  }
  return {};
}

using HeldFileJob = ModelJob<std::vector<std::string>, std::string>;
constexpr HeldFileJob held_file_job("held file", file_held_by);

void spare_weights_in_text(std::string_view writer, const std::vector<std::string>& files, const RunFiles& read) {
  const std::vector<Input> suspects = suspects_for(files, read.inputs);
  std::vector<Order> orders;
  orders.reserve(suspects.size());
  for (const Input& suspect : suspects) {
    orders.push_back(HeldFileJob::order(suspect, orders.size() < files.size() ? std::vector<std::string>() : files,
                                        read.run.plan(suspect.absolute_path).limits));
  }
  const std::vector<HeldFileJob::Outcome> outcomes = held_file_job.run(orders, read.run);
  for (std::size_t index = 0; index < suspects.size(); ++index) {
    const std::optional<std::string>& file = outcomes[index].result;
    if (!file || file->empty()) continue;
    if (index < files.size()) refuse(writer, "the model", *file);
    throw UserError(
        fmt::format("{} would overwrite `{}`, which holds the weights of `{}`", writer, *file, suspects[index].path));
  }
}

}  // namespace

const JobKind& held_file_kind = held_file_job;

RunFiles::RunFiles(const Linter& linter, const FoundInputs& found)
    : run(linter.setup()), inputs(found.inputs), own_files(linter.own_files()) {
  for (const std::string& path : found.files_read) own_files.push_back({.path = path});
}

void spare_files_of_run(std::string_view writer, const std::string& file, const RunFiles& read) {
  if (!is_regular(file)) return;
  if (std::ranges::any_of(read.inputs, [&](const Input& input) { return is_same_file(input, file); })) {
    refuse(writer, "the model", file);
  }
  for (const auto& [role, path] : read.own_files) {
    if (!role.empty() && is_same_file(path, file)) refuse(writer, role, file);
  }
  for (const fs::path& name : names_of(file)) {
    if (name.filename() == config_file_name || name.filename() == "pyproject.toml") {
      refuse(writer, "the configuration", file);
    }
    // Which of them are read is up to the models' stack traces and the plugins' imports.
    if (has_extension(name.native(), ".py")) refuse(writer, "the Python source", file);
  }
  if (std::ranges::any_of(read.own_files, [&](const OwnFile& own) { return is_same_file(own.path, file); })) {
    throw UserError(fmt::format("{} would overwrite `{}`, which this run reads", writer, file));
  }
}

void spare_evident_weights(std::string_view writer, const std::string& file) {
  if (!is_regular(file)) return;
  // `--output *.onnx` takes the first model out of the inputs.
  if (std::ranges::any_of(names_of(file), [](const fs::path& name) { return has_model_extension(name.native()); })) {
    refuse(writer, "the model", file);
  }
  try {
    const std::shared_ptr<ByteSource> bytes = ByteSource::open(file);
    if (is_lfs_pointer(*bytes)) refuse(writer, "the Git LFS pointer", file);
    if (is_text(*bytes) || is_marked_as(Output::report, file)) return;
  } catch (const IoError& error) {
    throw cannot_write(file, error.what());
  }
  throw UserError(
      fmt::format("{} would overwrite `{}`, which is not text and may hold weights; name another file", writer, file));
}

void note_own_report(const std::string& file, const std::string& content) {
  if (ByteSource bytes(content); !is_text(bytes)) mark_as(Output::report, file, FileVersion::of(file));
}

void check_overwrites(std::string_view writer, std::span<const std::string> files, const RunFiles& read) {
  std::vector<std::string> texts;
  for (const std::string& file : files) {
    spare_files_of_run(writer, file, read);
    spare_evident_weights(writer, file);
    if (std::error_code ignored; is_regular(file) && !fs::is_empty(file, ignored)) texts.push_back(file);
  }
  if (!texts.empty()) spare_weights_in_text(writer, texts, read);
}

}  // namespace onnxlint::cli
