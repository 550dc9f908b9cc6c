#include "cli/inventories.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include "cli/terminal.h"
#include "cli/timings.h"
#include "linter/load/sha256.h"
#include "linter/model/wording.h"
#include "linter/progress/reading_meter.h"
#include "linter/run/inventory_packing.h"
#include "linter/text/printable.h"
#include "reporters/views/take_inventory.h"

namespace onnxlint::cli {
namespace {

struct HashJob {
  std::string path;
  int stream = -1;
  Limits limits;
  std::vector<Inventory::File*> wanted_by;
};

std::string hash_file(const HashJob& job) {
  Inventory::File file;
  try {
    const auto bytes = job.stream >= 0 ? ByteSource::duplicate(job.stream) : ByteSource::open(job.path);
    // The clock of the time limit stands while the meter moves.
    ReadingMeter& meter = reading_meter();
    meter.reset();
    meter.total = meter.allowance = file.size = bytes->size();
    file.sha256 = sha256_of(*bytes, [&](std::uint64_t done) { meter.done = done; });
  } catch (const IoError& error) {
    file.problem = printable(fmt::format("cannot be read: {}", error.what()));
  }
  return packing::pack(std::move(file));
}

std::vector<HashJob> hash_jobs(const CheckResult& result) {
  std::vector<HashJob> jobs;
  std::map<std::pair<std::string, int>, std::size_t> numbers;
  for (std::size_t index = 0; index < result.files.size(); ++index) {
    const auto want = [&](Inventory::File& file, const std::string& path, int stream) {
      const auto [entry, is_new] = numbers.try_emplace({path, stream}, jobs.size());
      if (is_new) jobs.push_back({path, stream, result.plans[index].limits});
      jobs[entry->second].wanted_by.push_back(&file);
    };
    std::vector<Inventory::File>& files = result.files[index].inventory->files;
    const Input& input = *result.inputs[index];
    // The snapshots in a Hugging Face cache link to the same blobs.
    std::error_code error;
    const std::filesystem::path real = std::filesystem::canonical(input.path, error);
    want(files.front(), error ? input.path : real.string(), input.spool.get());
    for (Inventory::File& file : files) {
      if (!file.real_path.empty()) want(file, file.real_path, -1);
    }
  }
  return jobs;
}

void hash_files(CheckResult& result, unsigned workers) {
  const std::vector<HashJob> jobs = hash_jobs(result);
  std::vector<Limits> limits;
  limits.reserve(jobs.size());
  for (const HashJob& job : jobs) limits.push_back(job.limits);
  ProgressLine progress(STDERR_FILENO, jobs.size());
  PoolOptions options{.workers = workers};
  if (is_capable_terminal(STDERR_FILENO)) options.on_progress = [&](const auto& done) { progress.show(done); };
  const auto results = run_in_workers(limits, [&](std::size_t index) { return hash_file(jobs[index]); }, options);

  for (std::size_t index = 0; index < jobs.size(); ++index) {
    const auto* const bytes = std::get_if<std::string>(&results[index]);
    const Inventory::File hashed =
        bytes ? packing::unpack<Inventory::File>(*bytes) : Inventory::File{.problem = "was not read to its end"};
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
  std::vector<std::string> turned_off;
  turned_off.reserve(file.rules_off.size());
  for (const std::string& rule : file.rules_off) turned_off.push_back(quote(rule));
  if (!turned_off.empty()) texts.push_back("the rules that were turned off: " + listed(turned_off));
  return texts;
}

}  // namespace

Describe inventory_job(const Layer& flags) {
  if (!flags.takes_inventory) return {};
  return [](Analyses& analyses, const Settings& settings) {
    return packing::pack(views::take_inventory(analyses, settings));
  };
}

void attach_inventories(CheckResult& result, const RunSetup& run) {
  if (!run.flags.takes_inventory) return;
  begin_phase("hashing files");
  for (std::size_t index = 0; index < result.files.size(); ++index) {
    FileReport& file = result.files[index];
    const std::string bytes = std::move(result.descriptions[index]);
    file.inventory = std::make_shared<Inventory>(bytes.empty() ? Inventory() : packing::unpack<Inventory>(bytes));
    Inventory& inventory = *file.inventory;
    inventory.files.insert(inventory.files.begin(), Inventory::File{.path = file.path});
    const std::vector<std::string> omitted = omissions(file);
    inventory.unchecked.insert(inventory.unchecked.begin(), omitted.begin(), omitted.end());
  }
  hash_files(result, run.pool.workers);
}

}  // namespace onnxlint::cli
