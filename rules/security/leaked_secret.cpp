#include "linter/engine/context.h"
#include "linter/text/secrets.h"
#include "rules/security/content/contents.h"

namespace onnxlint::rules::leaked_secret {
namespace {

void check(const Model& model, Context& context) {
  for (const Contents::Text& secret : context.get<Contents>().secrets) {
    const FieldPlace place = place_of(secret.field, model);
    // A node or value would bring its name and its text into the report.
    Site site(model);
    site.place = place.site.place;
    const std::string where = without_secrets(place.phrase);
    Report report = context.report(site, "{} holds {}", where, secret.kind);
    if (!secret.text.empty()) report.note("it starts with {}", quote(secret.text));
    report.subject(secret.field.label.empty() ? where : without_secrets(secret.field.label))
        .help("revoke it, since everyone who has the file has it, and then export again without it");
  }
}

}  // namespace

extern const Rule rule{
    .id = "leaked-secret",
    .category = Category::security,
    .severity = Severity::warning,
    .manual =
        {
            .summary = "The model holds an access token, a private key or a password.",
            .why = "Scripts copy their configuration or command line into a model's metadata, and scanners of source "
                   "code skip binary files. Every text in the file is searched for the tokens of well-known services, "
                   "private keys, passwords in URLs, and random strings under a name such as `api_key`. The finding "
                   "shows only the prefix that names the issuer."
                   "\n\nEvery finding of any rule shows a secret as `hf_[hidden]`, also where it is the name of a "
                   "value. To allow such a finding, match the prefix, as in `subject = \"hf_*\"`.",
            .remedy = "Revoke the secret first. Then remove it from the export script, and from the file's history.",
            .quiet = "Placeholders such as `hf_xxxx` or `${TOKEN}`. Hashes and ids under other names. A tokenizer's "
                     "`pad_token`.",
            .example =
                R"(<ir_version: 8, opset_import: ["" : 17], metadata_props: ["database_password" : "open-sesame"]>
g (float[N,3] x) => (float[N,3] y) {
  y = Relu(x)
})",
        },
    .check_model = check,
    .start = Contents::start,
};

}  // namespace onnxlint::rules::leaked_secret
