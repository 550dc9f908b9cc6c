#include "linter/platform/worker_process.h"

#include <cstdio>
#include <cstring>

#include "linter/platform/files.h"
#include "linter/platform/memory.h"

namespace onnxlint {
namespace {

// It is followed by the handles of the channel and of the shared memory.
constexpr const char* hidden_command = "--serve-as-worker";

// A message is a length and that many bytes.
using Length = std::uint64_t;

}  // namespace

WorkerLink::WorkerLink(Descriptor channel, const Descriptor& memory)
    : channel_(std::move(channel)), shared_(std::static_pointer_cast<Shared>(map_shared(memory, sizeof(Shared)))) {}

std::optional<WorkerLink> WorkerLink::from_arguments(std::span<const std::string> arguments) {
  if (arguments.size() != 3 || arguments[0] != hidden_command) return std::nullopt;
  return WorkerLink(Descriptor(std::stoi(arguments[1])), Descriptor(std::stoi(arguments[2])));
}

void WorkerLink::send(std::string message) const {
  const Length length = message.size();
  message.insert(0, reinterpret_cast<const char*>(&length), sizeof length);
  for (std::string_view rest = message; send_some(channel(), rest) && !rest.empty();) {
    await(std::array{channel()}, Direction::out, std::chrono::seconds(1));
  }
}

std::optional<std::string> WorkerLink::take_message() {
  Length length = 0;
  if (received_.size() < sizeof length) return std::nullopt;
  std::memcpy(&length, received_.data(), sizeof length);
  if (received_.size() - sizeof length < length) return std::nullopt;
  std::string message = std::exchange(received_, received_.substr(sizeof length + length));
  message.erase(0, sizeof length).resize(length);
  return message;
}

void WorkerLink::report(Progress& progress) const {
  progress.reading = &shared_->reading;
  record_death_in(shared_->last_words, progress);
  std::setvbuf(stdout, nullptr, _IONBF, 0);  // A worker ends without flushing what a plugin prints to debug.
}

WorkerProcess::WorkerProcess(std::vector<Handle> handles) {
  Ends ends = make_channel();
  const Descriptor memory = make_memory_file(std::string(sizeof(WorkerLink::Shared), '\0'));
  link_ = WorkerLink(std::move(ends.near), memory);
  handles.insert(handles.end(), {ends.far.get(), memory.get()});
  // Under Linux's name it is the same program, even if its file has been replaced meanwhile.
  const std::string program = this_system == System::unix_like ? "/proc/self/exe" : own_program();
  const Command command{{program, hidden_command, std::to_string(ends.far.get()), std::to_string(memory.get())}};
  process_.emplace(command, Wiring{.inherited = std::move(handles)});
}

WorkerProcess::WorkerProcess(const std::function<void(WorkerLink&)>& serve) {
  Ends ends = make_channel();
  link_ = WorkerLink(std::move(ends.near), Descriptor());
  process_.emplace([&] {
    link_->channel_ = Descriptor(std::move(ends.far));
    serve(*link_);
  });
}

Death WorkerProcess::examine_death() const {
  const Ending ending = process_->wait();
  Death death = link_->shared_->last_words.read();
  if (death.cause == CauseOfDeath::exit) death.code = ending.code;
  if (death.cause != CauseOfDeath::unknown) return death;
  return {.cause = ending.is_by_signal ? CauseOfDeath::signal : CauseOfDeath::exit, .code = ending.code};
}

bool WorkerProcess::dismiss() const {
  stop_sending(link_->channel());
  return process_->wait().is_success();
}

}  // namespace onnxlint
