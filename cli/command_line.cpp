#include "cli/command_line.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "linter/text/phrases.h"
#include "linter/text/user_error.h"

namespace onnxlint::cli {
namespace {

// CLI11's own layout is meant for longer descriptions, and leaves gaps.
std::string help_for(const CLI::App& app) {
  std::string text = fmt::format("{}\n\n{}\n", app.get_description(), app.get_usage());
  for (const std::string& group : app.get_groups()) {
    text += fmt::format("\n{}:\n", group);
    for (const CLI::Option* option : app.get_options()) {
      if (option->get_group() != group) continue;
      const std::string short_name = option->get_snames().empty() ? "" : "-" + option->get_snames().front() + ",";
      const std::string long_form = option->get_name() + " " + option->get_type_name();
      text += fmt::format("  {:<3} {:<24} {}\n", short_name, long_form, option->get_description());
    }
  }
  return app.get_footer().empty() ? text : fmt::format("{}\n{}\n", text, app.get_footer());
}

UserError unknown_option(const CLI::App& app, const std::string& argument) {
  Words flags;
  for (const CLI::Option* option : app.get_options()) flags.push_back(option->get_name());
  return unknown_name("option", argument.substr(0, argument.find('=')),
                      std::vector<std::string_view>(flags.begin(), flags.end()),
                      fmt::format("see `{} --help`", app.get_name()));
}

}  // namespace

std::string parse_name(const std::string& text) {
  if (text.empty()) throw UserError("the name is empty");
  return text;
}

CommandLine::CommandLine(const std::string& name, const std::string& description, const std::string& usage,
                         Words arguments)
    : app_(std::make_unique<CLI::App>(description, name)), arguments_(std::move(arguments)) {
  app_->usage(usage);
  group("Options");
  app_->set_help_flag("-h,--help", "Show this help");
}

CommandLine::~CommandLine() = default;

void CommandLine::group(const std::string& heading) { app_->option_defaults()->group(heading); }

void CommandLine::value(const std::string& names, const std::string& value_name, const std::string& description,
                        const std::function<void(const std::string&)>& read) {
  const auto read_all = [names, read](const CLI::results_t& values) {
    try {
      for (const std::string& text : values) read(text);
    } catch (const UserError& error) {
      throw UserError(fmt::format("{}: {}", names.substr(names.rfind("--")), error.what()));
    }
    return true;
  };
  app_->add_option(names, CLI::callback_t(read_all), description)->type_name(value_name)->take_all();
}

void CommandLine::name(const std::string& names, const std::string& value_name, const std::string& description,
                       std::optional<std::string>& given) {
  value(names, value_name, description, [&given](const std::string& text) { given = parse_name(text); });
}

void CommandLine::format(std::span<const std::string_view> names, std::size_t& index) {
  Words choices(names.begin(), names.end());
  choices.front() += " (the default)";
  value("--format", "FORMAT", listed(choices, "or"), [names, &index](const std::string& text) {
    index = static_cast<std::size_t>(&find_named("format", text, names) - names.data());
  });
}

void CommandLine::flag(const std::string& names, const std::string& description, bool& is_set) {
  app_->add_flag_callback(names, [&is_set] { is_set = true; }, description);
}

void CommandLine::version_flag() {
  app_->set_version_flag("-V,--version", "onnxlint " ONNXLINT_VERSION, "Show the version");
}

void CommandLine::excludes(const std::string& one, const std::string& other) {
  app_->get_option(one)->excludes(app_->get_option(other));
}

void CommandLine::footer(std::string_view text) { app_->footer(std::string(text)); }

// CLI11 is not given the operands, as it would take `[a,b]` for a list.
Words CommandLine::parse() {
  std::ranges::reverse(arguments_);
  try {
    app_->allow_extras()->parse(arguments_);
  } catch (const CLI::CallForHelp&) {
    throw TextRequested{help_for(*app_)};
  } catch (const CLI::CallForVersion& version) {
    throw TextRequested{fmt::format("{}\n", version.what())};
  } catch (const CLI::ParseError& error) {
    fail(error.what());
  }
  Words operands;
  bool options_ended = false;
  for (const std::string& argument : app_->remaining()) {
    if (options_ended || argument == "-" || !argument.starts_with('-')) {
      operands.push_back(argument);
    } else if (argument == "--") {
      options_ended = true;
    } else {
      throw unknown_option(*app_, argument);
    }
  }
  return operands;
}

void CommandLine::expect_none(std::span<const std::string> operands) const {
  if (!operands.empty()) fail(fmt::format("unexpected argument {}", quote(operands.front())));
}

void CommandLine::fail(std::string_view message) const {
  throw UserError(fmt::format("{}; see `{} --help`", message, app_->get_name()));
}

}  // namespace onnxlint::cli
