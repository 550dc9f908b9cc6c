#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace onnxlint {

/// What a model is made of, as plain data. All its text is printable, except for the paths of its files.
struct Inventory {
  struct File {
    std::string path;       ///< The model's as the user gave it, or a data file's as the model names it.
    std::string real_path;  ///< Where a data file is, with links resolved; empty if it must not or cannot be opened.
    std::uint64_t size = 0;
    std::string sha256;   ///< Empty if there is a `problem`.
    std::string problem;  ///< "does not exist".
  };
  struct Entry {
    std::string name;
    std::string text;
  };
  struct Count {
    std::string name;
    std::int64_t number = 0;
  };
  /// The first four describe the finite values.
  struct Range {
    double min = 0;
    double max = 0;
    double mean = 0;
    double deviation = 0;
    std::uint64_t count = 0;
    std::uint64_t zeros = 0;
    std::uint64_t non_finite = 0;
  };
  struct Weight {
    std::string name;
    std::string type;
    Range range;
  };
  /// Numbers of a gate's trigger, as the file holds them.
  struct Trigger {
    std::string place;  ///< "`image`[:, :, 0:3, 0:3]".
    std::vector<std::int64_t> shape;
    std::vector<double> values;
    bool is_picture = false;  ///< Its shape is then the channels, the height and the width.
  };
  /// Data that gets around the main layers.
  struct SidePath {
    std::string input;
    std::string graph;
    std::string value;  ///< What the first join writes, or else the output.
    std::string words;
    std::vector<std::string> nodes;
    std::vector<Trigger> triggers;
    bool is_gate = false;
  };
  /// A tensor whose largest magnitude is far above that of the tensors around it.
  struct Outlier {
    std::string name;
    std::string reader;
    double magnitude = 0;
    double neighbours = 0;
  };
  /// Where a reviewer should look, whatever the findings are.
  struct Leads {
    std::vector<SidePath> side_paths;
    std::vector<Outlier> outliers;
    std::vector<std::string> leaks;
    bool has_layers = false;
    bool keeps_samples_apart = false;
  };
  /// Absent for a file that is no model, or whose analysis died.
  struct Contents {
    std::string producer;
    std::optional<std::int64_t> ir_version;
    std::vector<Count> opsets;
    std::vector<Entry> inputs;  ///< With their types.
    std::vector<Entry> outputs;
    std::vector<Count> operators;  ///< The commonest first.
    std::vector<std::string> custom_domains;
    std::vector<Entry> metadata;
    std::vector<Weight> weights;  ///< Those that are not all finite, then the largest; not all of them.
    std::uint64_t nodes = 0;
    std::uint64_t tensors = 0;
    std::uint64_t parameters = 0;
    std::uint64_t tensor_bytes = 0;
  };

  std::vector<File> files;  ///< The model's own comes first.
  std::optional<Contents> contents;
  std::optional<Leads> leads;  ///< Present if the contents are.
  std::vector<std::string> ruled_out;
  std::vector<std::string> checked;
  std::vector<std::string> unchecked;
};

}  // namespace onnxlint
