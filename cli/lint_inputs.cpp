#include "cli/lint_inputs.h"

#include <map>

#include "cli/jobs.h"
#include "cli/progress_line.h"
#include "linter/finding/inventory.h"
#include "linter/load/sha256.h"
#include "linter/platform/path.h"
#include "linter/text/mapped.h"
#include "linter/text/phrases.h"
#include "linter/text/printable.h"
#include "reporters/views/take_inventory.h"
#include "reporters/views/take_leads.h"

namespace onnxlint::cli {
namespace {

std::string packed_inventory(Analyses& analyses, const Settings& settings) {
  return packing::pack(views::take_inventory(analyses, settings));
}

constexpr CheckJob inventory_job("inventory", check_and<packed_inventory>);

struct FileToHash {
  std::string path;
  Handle stream = no_handle;  // Read in its place, if there is one.
};

Inventory::File hash_file(const FileToHash& wanted, const Task& task) {
  Inventory::File file;
  try {
    const auto bytes =
        wanted.stream == no_handle ? ByteSource::open(wanted.path) : ByteSource::duplicate(wanted.stream);
    // The clock of the time limit stands while the meter moves.
    ReadingMeter& meter = *task.progress.reading;
    meter.total = meter.allowance = file.size = bytes->size();
    file.sha256 = sha256_of(*bytes, [&](std::uint64_t done) { meter.done = done; });
  } catch (const IoError& error) {
    file.problem = printable(fmt::format("cannot be read: {}", error.what()));
  }
  return file;
}

using HashJob = Job<FileToHash, Inventory::File>;
constexpr HashJob hash_job("hash", hash_file);

struct Wanted {
  std::string path;
  Order order;
  std::vector<Inventory::File*> wanted_by;
};

std::vector<Wanted> files_to_hash(const CheckResult& result) {
  std::vector<Wanted> jobs;
  std::map<std::pair<std::string, Handle>, std::size_t> numbers;
  for (std::size_t index = 0; index < result.files.size(); ++index) {
    const auto want = [&](Inventory::File& file, const std::string& path, Handle stream) {
      const auto [entry, is_new] = numbers.try_emplace({path, stream}, jobs.size());
      if (is_new) jobs.push_back({path, HashJob::order({path, stream}, result.plans[index].limits, stream)});
      jobs[entry->second].wanted_by.push_back(&file);
    };
    std::vector<Inventory::File>& files = result.files[index].inventory->files;
    const Input& input = *result.inputs[index];
    // The snapshots in a Hugging Face cache link to the same blobs.
    std::error_code error;
    const fs::path real = fs::canonical(input.path, error);
    want(files.front(), error ? input.path : real.string(), input.spool.get());
    for (Inventory::File& file : files) {
      if (!file.real_path.empty()) want(file, file.real_path, no_handle);
    }
  }
  return jobs;
}

void hash_files(CheckResult& result, const RunSetup& run) {
  const std::vector<Wanted> jobs = files_to_hash(result);
  const auto outcomes =
      hash_job.run(mapped(jobs, &Wanted::order), run, ProgressLine(standard_error, jobs.size()).watch());

  for (std::size_t index = 0; index < jobs.size(); ++index) {
    const auto* const read = std::get_if<Inventory::File>(&outcomes[index]);
    const Inventory::File hashed = read ? *read : Inventory::File{.problem = "was not read to its end"};
    for (Inventory::File* file : jobs[index].wanted_by) {
      std::tie(file->size, file->sha256, file->problem) = std::tie(hashed.size, hashed.sha256, hashed.problem);
    }
    if (hashed.sha256.empty()) {
      result.failures.push_back(fmt::format("cannot hash `{}`: it {}", jobs[index].path, hashed.problem));
    }
  }
}

// What the worker could not know.
std::vector<std::string> omissions(const FileReport& file) {
  if (!file.inventory->contents) {
    return {file.complete ? "its content, which is no readable model" : "its content: the analysis did not finish"};
  }
  std::vector<std::string> texts;
  if (!file.complete) texts.emplace_back("what the `incomplete-analysis` errors name");
  for (const Omission& omission : file.skipped) {
    // The inventory has its own count of the tensors that could not be read.
    if (omission.is_chosen || omission.check != "weights") texts.push_back(omission.words);
  }
  if (!file.rules_off.empty())
    texts.push_back("the rules that were turned off: " + listed(mapped(file.rules_off, quote)));
  return texts;
}

}  // namespace

const JobKind& inventory_kind = inventory_job;
const JobKind& hash_kind = hash_job;

CheckResult lint_inputs(std::span<const Input> inputs, const RunSetup& run, bool with_inventories,
                        Stopwatch& stopwatch) {
  stopwatch.begin_phase("linting");
  CheckResult result = check_files(inputs, run, with_inventories ? inventory_job : check_job,
                                   ProgressLine(standard_error, inputs.size()).watch(&stopwatch));
  if (!with_inventories) return result;
  stopwatch.begin_phase("hashing files");
  for (std::size_t index = 0; index < result.files.size(); ++index) {
    FileReport& file = result.files[index];
    const std::string bytes = std::move(result.descriptions[index]);
    file.inventory = std::make_shared<Inventory>(bytes.empty() ? Inventory() : packing::unpack<Inventory>(bytes));
    Inventory& inventory = *file.inventory;
    inventory.files.insert(inventory.files.begin(), Inventory::File{.path = file.path});
    const std::vector<std::string> omitted = omissions(file);
    inventory.unchecked.insert(inventory.unchecked.begin(), omitted.begin(), omitted.end());
    inventory.ruled_out = views::ruled_out(file, result.plans[index].settings);
  }
  hash_files(result, run);
  return result;
}

}  // namespace onnxlint::cli
