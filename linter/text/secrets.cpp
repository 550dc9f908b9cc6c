#include "linter/text/secrets.h"

#include <algorithm>
#include <array>
#include <bitset>

#include "linter/text/characters.h"
#include "linter/text/plain_text.h"
#include "linter/text/spelling.h"

namespace onnxlint {
namespace {

constexpr auto npos = std::string_view::npos;
constexpr std::size_t shortest_token = 20;

constexpr bool is_upper_or_digit(char c) { return is_ascii_upper(c) || is_ascii_digit(c); }
constexpr bool is_word(char c) { return is_ascii_alnum(c) || c == '_' || c == '-'; }
constexpr bool is_dotted_word(char c) { return is_word(c) || c == '.'; }
constexpr bool is_encoded(char c) { return is_word(c) || c == '+' || c == '/' || c == '=' || c == '%'; }

bool is_placeholder(std::string_view text) {
  constexpr std::size_t looked_at = 80;
  constexpr auto marks = std::to_array<std::string_view>(
      {"xxxxxx", "00000000", "***", "example", "your", "placeholder", "redacted", "password", "changeme"});
  const std::string lower = lower_case(text.substr(0, looked_at));
  return text.find_first_of("<{$[") == 0 ||
         std::ranges::any_of(marks, [&](auto mark) { return contains(lower, mark); });
}

// Not a word, a name or a number.
bool looks_random(std::string_view text) {
  std::bitset<256> seen;
  for (const char c : text) seen.set(static_cast<unsigned char>(c));
  const auto separators = std::ranges::count_if(text, [](char c) { return c == '_' || c == '-' || c == '/'; });
  return seen.count() >= 10 && std::ranges::count_if(text, is_ascii_digit) >= 2 &&
         !std::ranges::all_of(text, is_ascii_digit) && separators * 7 < std::ssize(text);
}

struct Issuer {
  std::string_view prefix;
  std::size_t shortest;  // Of what follows the prefix.
  std::size_t longest;
  bool (*belongs)(char);
  std::string_view kind;
  bool is_common_prefix = false;  // Ordinary names start so too.
};

constexpr std::string_view github = "a GitHub token";
constexpr std::string_view slack = "a Slack token";
constexpr std::string_view aws = "an AWS access key";
constexpr auto issuers = std::to_array<Issuer>({
    {"hf_", 30, 40, is_ascii_alnum, "a Hugging Face token"},
    {"api_org_", 30, 40, is_ascii_alnum, "a Hugging Face token"},
    {"ghp_", 30, 255, is_ascii_alnum, github},
    {"gho_", 30, 255, is_ascii_alnum, github},
    {"ghu_", 30, 255, is_ascii_alnum, github},
    {"ghs_", 30, 255, is_ascii_alnum, github},
    {"ghr_", 30, 255, is_ascii_alnum, github},
    {"github_pat_", 50, 255, is_word, github},
    {"glpat-", 20, 255, is_word, "a GitLab token"},
    {"AKIA", 16, 16, is_upper_or_digit, aws},
    {"ASIA", 16, 16, is_upper_or_digit, aws, true},
    {"AIza", 35, 35, is_word, "a Google API key"},
    {"sk-", 32, 255, is_word, "an API key", true},
    {"sk_live_", 20, 255, is_ascii_alnum, "a Stripe key"},
    {"xoxb-", 20, 255, is_word, slack},
    {"xoxp-", 20, 255, is_word, slack},
    {"npm_", 36, 36, is_ascii_alnum, "an npm token"},
    {"pypi-AgE", 50, 1024, is_word, "a PyPI token"},
    {"nvapi-", 60, 255, is_word, "an NVIDIA API key"},
    {"dapi", 32, 32, is_ascii_alnum, "a Databricks token", true},
});

constexpr auto starts_a_token = [] {
  std::array<bool, 256> table{};
  for (const Issuer& issuer : issuers) table.at(issuer.prefix.front()) = true;
  table.at('e') = true;  // A JSON Web Token.
  return table;
}();

// `text` starts a word.
std::optional<Secret> issued_token(std::string_view text) {
  constexpr std::size_t longest_token = 4096;
  text = text.substr(0, longest_token);
  for (const Issuer& issuer : issuers) {
    if (text.front() != issuer.prefix.front() || !text.starts_with(issuer.prefix)) continue;
    const std::string_view body = leading_run(text.substr(issuer.prefix.size(), issuer.longest + 1), issuer.belongs);
    if (body.size() < issuer.shortest || body.size() > issuer.longest || is_placeholder(body)) continue;
    if (issuer.is_common_prefix && !looks_random(body)) continue;
    return Secret{issuer.kind, 0, issuer.prefix.size() + body.size(), issuer.prefix.size()};
  }
  if (!text.starts_with("eyJ")) return std::nullopt;
  const std::string_view token = leading_run(text, is_dotted_word);
  const bool is_signed = contains(token, ".eyJ") && token.size() - token.rfind('.') > shortest_token &&
                         std::ranges::count(token, '.') == 2;
  return is_signed ? std::optional(Secret{"a JSON Web Token", 0, token.size(), 3}) : std::nullopt;
}

bool ends_with_any(std::string_view name, std::initializer_list<std::string_view> endings) {
  constexpr std::size_t longest_ending = 16;
  std::string lower = lower_case(name.substr(name.size() - std::min(name.size(), longest_ending)));
  std::erase_if(lower, [](char c) { return c == '_' || c == '-'; });
  return std::ranges::any_of(endings, [&](std::string_view ending) { return lower.ends_with(ending); });
}

bool names_a_key(std::string_view name) {
  return ends_with_any(name, {"apikey", "secret", "secretkey", "accesskey", "accountkey", "privatekey", "token",
                              "password", "bearer", "amzsignature", "&sig", "?sig"});
}

// A random string, if what it is called says that it is a key.
std::optional<Secret> named_key(std::string_view text, std::size_t at, std::string_view label) {
  constexpr std::size_t longest_separator = 6;
  constexpr std::size_t longest_key = 256;
  std::size_t name_end = at;
  while (name_end > 0 && at - name_end < longest_separator && contains(" =:\"'\\", text.substr(name_end - 1, 1)))
    --name_end;
  if (at > 0 && name_end == at) return std::nullopt;
  const std::string_view name = name_end == 0 ? label : text.substr(0, name_end);
  if (name.empty() || !names_a_key(name)) return std::nullopt;
  const std::string_view key = leading_run(text.substr(at, longest_key), is_encoded);
  if (key.size() < shortest_token || !looks_random(key) || is_placeholder(key)) return std::nullopt;
  return Secret{"a key or token", at, key.size()};
}

constexpr auto token_bytes = [] {
  std::array<bool, 256> table{};
  for (int c = 0; c < 128; ++c) table.at(c) = is_encoded(static_cast<char>(c)) && c != '=';
  return table;
}();

std::optional<Secret> find_token(std::string_view text, std::string_view label) {
  const auto belongs = [&](std::size_t at) { return token_bytes[static_cast<unsigned char>(text[at])]; };
  for (std::size_t start = 0; start + shortest_token <= text.size();) {
    // Looking from the far end of the shortest token skips most of an ordinary text.
    std::size_t at = start + shortest_token;
    while (at > start && belongs(at - 1)) --at;
    if (at > start) {
      start = at;
      continue;
    }
    for (; at < text.size() && belongs(at); ++at) {
      if (!starts_a_token[static_cast<unsigned char>(text[at])] || (at > start && is_ascii_alnum(text[at - 1])))
        continue;
      // Encoded data holds every prefix by chance, and its `+` or `/` is no boundary.
      if (at > start + 256) continue;
      if (std::optional<Secret> secret = issued_token(text.substr(at))) {
        secret->offset = at;
        return secret;
      }
    }
    if (std::optional<Secret> secret = named_key(text, start, label)) return secret;
    start = at + 1;
  }
  return std::nullopt;
}

std::optional<Secret> find_private_key(std::string_view text) {
  constexpr std::string_view header_end = "PRIVATE KEY-----";
  constexpr std::size_t shortest_body = 32;
  for (std::size_t at = text.find(header_end); at != npos; at = text.find(header_end, at + 1)) {
    const std::size_t start = at + header_end.size();
    const std::string_view body = text.substr(start, text.find("-----", start) - start);
    const std::size_t dashes = text.substr(0, at).rfind("-----");
    if (dashes != npos && text.substr(dashes).starts_with("-----BEGIN") && body.size() >= shortest_body) {
      return Secret{"a private key", start, body.size()};
    }
  }
  return std::nullopt;
}

std::optional<Secret> find_password_in_url(std::string_view text) {
  constexpr std::size_t longest_authority = 256;
  for (std::size_t at = text.find("://"); at != npos; at = text.find("://", at + 1)) {
    std::string_view authority = text.substr(at + 3, longest_authority);
    authority = authority.substr(0, authority.find_first_of("/ \t\r\n\"'"));
    const std::size_t colon = authority.find(':');
    const std::size_t end = authority.rfind('@');
    if (end == npos || colon >= end) continue;
    const std::string_view password = authority.substr(colon + 1, end - colon - 1);
    if (password.size() > 4 && !is_placeholder(password)) {
      return Secret{"a password in a URL", at + 4 + colon, password.size()};
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Secret> find_secret(std::string_view text, std::string_view label) {
  constexpr std::size_t shortest_password = 6;
  if (text.size() >= shortest_password && !label.empty() && ends_with_any(label, {"password", "passwd"}) &&
      !is_placeholder(text) && !contains(text, " ")) {
    return Secret{"a password", 0, text.size()};
  }
  if (text.size() < shortest_token) return std::nullopt;
  std::optional<Secret> first = find_token(text, label);
  for (const std::optional<Secret>& other : {find_private_key(text), find_password_in_url(text)}) {
    if (other && (!first || other->offset < first->offset)) first = other;
  }
  return first;
}

std::string without_secrets(std::string_view text, std::string_view label) {
  constexpr int most_secrets = 64;  // Each search may cover all the rest.
  std::string result;
  for (int count = 0; const std::optional<Secret> secret = find_secret(text, count == 0 ? label : ""); ++count) {
    result.append(text.substr(0, secret->offset + secret->public_length)).append("[hidden]");
    text.remove_prefix(count < most_secrets ? secret->offset + secret->length : text.size());
  }
  return result.append(text);
}

}  // namespace onnxlint
