// Turns a `GraphChange` into edits: gives names to its values, and places to its nodes.

#include <fmt/format.h>

#include <algorithm>

#include "linter/edit/fields.h"
#include "linter/edit/node_edits.h"
#include "linter/edit/node_forms.h"
#include "linter/edit/removal.h"
#include "linter/edit/rewiring.h"
#include "linter/model/wording.h"
#include "linter/text/mapped.h"

namespace onnxlint {
namespace {

// How many uses of each value the fixes of one model have taken away so far, and from which node first.
struct ReleasedUses {
  explicit ReleasedUses(Analyses& /*analyses*/) {}

  mutable std::map<const Value*, std::pair<std::size_t, const Node*>> of;
};

// Before the node of that index.
struct Spot {
  const Graph* graph = nullptr;
  std::size_t index = 0;
};

Spot spot_before(const Node& node) { return {node.graph, static_cast<std::size_t>(&node - node.graph->nodes.data())}; }

class ChangeWriter {
 public:
  ChangeWriter(const GraphChange& change, Edits& edits, Analyses& analyses)
      : change_(change),
        edits_(edits),
        analyses_(analyses),
        fresh_(analyses.get<FreshNames>()),
        wiring_(change, analyses),
        new_names_(change.new_values.size()),
        wanted_at_(change.new_values.size()) {}

  void write() {
    if (only_restores_identity()) return;
    for (const auto& [old, operand] : wiring_.replaced) hand_over_name(*old, operand);
    find_demands();
    add_tensors();
    add_nodes();
    add_identities();
    edit_nodes();
    remove_parts();
    if (!edits_.all().empty()) hold_back_rivals();
  }

 private:
  [[nodiscard]] bool is_removed(const Node* node) const { return node && wiring_.removed_nodes.contains(node); }

  [[nodiscard]] bool can_be_renamed(const Value& value, const Value& as) const {
    return value.producer && value.graph == as.graph && !wiring_.is_pinned(value) && !old_names_.contains(&value);
  }

  // An `Identity` from an input to an output, or between two outputs, is the only way to say that.
  [[nodiscard]] bool only_restores_identity() const {
    return std::ranges::any_of(wiring_.replaced, [&](const auto& entry) {
      const auto& [old, operand] = entry;
      return wiring_.is_pinned(*old) && old->producer && old->producer->is("Identity") && operand.value &&
             operand.value == old->producer->input(0) && !can_be_renamed(*operand.value, *old);
    });
  }

  // What takes a value's place takes its name too, where that spares its readers or the interface needs it.
  void hand_over_name(const Value& old, Operand operand) {
    const bool is_pinned = wiring_.is_pinned(old);
    if (is_pinned && !old.producer) throw FixRefused(fmt::format("it replaces {}, an output that no node writes", old));
    if (!is_pinned && !is_removed(old.producer)) return;
    if (operand.added && !change_.at(operand).tensor && new_names_[operand.added - 1].empty()) {
      new_names_[operand.added - 1] = old.name;
    } else if (!is_pinned) {
      return;
    } else if (operand.value && can_be_renamed(*operand.value, old)) {
      rename(*operand.value, std::string(old.name));
      if (operand.value->declared) edits_.remove(operand.value->declared->place);
    } else {
      identities_.emplace_back(&old, operand);
    }
    handed_over_.insert(&old);
    if (!is_removed(old.producer)) rename(old, fresh_.take(fmt::format("{}_before", old.name)));
  }

  void rename(const Value& value, std::string name) {
    old_names_[&value] = std::move(name);
    for (const Use& use : value.uses) wiring_.inputs_of(*use.node);
  }

  [[nodiscard]] std::string name_of(Operand operand) const {
    if (operand.added) return new_names_[operand.added - 1];
    if (!operand.value) return {};
    const auto renamed = old_names_.find(operand.value);
    return renamed == old_names_.end() ? std::string(operand.value->name) : renamed->second;
  }

  // Where a value is written, or where it was.
  [[nodiscard]] Spot spot_of(const Value& value) const {
    if (!value.producer) return {value.graph, 0};
    return {value.graph, spot_before(*value.producer).index + (is_removed(value.producer) ? 0 : 1)};
  }

  static void narrow(Spot& spot, Spot other) {
    if (!other.graph) return;
    if (spot.graph && spot.graph != other.graph) throw FixRefused("it adds one value for the nodes of two graphs");
    spot = {other.graph, spot.graph ? std::min(spot.index, other.index) : other.index};
  }

  void demand(Operand operand, Spot spot) {
    if (operand.added) narrow(wanted_at_[operand.added - 1], spot);
  }

  void find_demands() {
    for (const auto& [old, operand] : wiring_.replaced) demand(operand, spot_of(*old));
    for (const auto& [node, operands] : change_.inputs) {
      for (const auto& [index, operand] : operands) demand(operand, spot_before(*node));
    }
    spots_.resize(change_.new_nodes.size());
    for (std::size_t index = spots_.size(); index-- > 0;) {
      const GraphChange::NewNode& node = change_.new_nodes[index];
      for (const Spot spot : std::span(wanted_at_).subspan(node.first_output - 1, node.output_count)) {
        narrow(spots_[index], spot);
      }
      if (!spots_[index].graph) {
        throw FixRefused(fmt::format("it adds a {} node whose result nothing reads", quote(node.form.type)));
      }
      for (const Operand operand : node.inputs) demand(operand, spots_[index]);
    }
  }

  // A tensor that nothing reads is an attribute's.
  void add_tensors() {
    for (std::size_t index = 0; index < change_.new_values.size(); ++index) {
      const GraphChange::NewValue& value = change_.new_values[index];
      const Graph* const graph = wanted_at_[index].graph;
      if (!value.tensor || !graph) continue;
      if (graph->nodes.empty()) throw FixRefused(fmt::format("it adds a tensor to {}, which has no nodes", *graph));
      new_names_[index] = fresh_.take(value.name);
      add_constant(edits_, graph->nodes.front(), new_names_[index], *value.tensor);
    }
  }

  // Moves the spot behind the node that writes the operand.
  void wait_for(Spot& spot, Operand operand) const {
    Spot written;
    if (operand.value) written = spot_of(*operand.value);
    if (operand.added && !change_.at(operand).tensor) written = spots_[change_.at(operand).node];
    if (written.graph == spot.graph) spot.index = std::max(spot.index, written.index);
  }

  void insert(Spot spot, const std::string& node) {
    const Graph& graph = *spot.graph;
    const bool is_body = graph.role == GraphRole::function_body;
    std::string fields = bytes_field(is_body ? field::function::node : field::graph::node, node);
    if (spot.index < graph.nodes.size()) {
      edits_.insert_before(graph.nodes[spot.index].place, std::move(fields));
    } else {
      edits_.append(is_body ? graph.function->place : graph.place, std::move(fields));
    }
  }

  void add_nodes() {
    for (std::size_t index = 0; index < spots_.size(); ++index) {
      const GraphChange::NewNode& node = change_.new_nodes[index];
      const std::string name = fresh_.take(node.form.type);
      std::string fields;
      for (const Operand operand : node.inputs) {
        wait_for(spots_[index], operand);
        fields += bytes_field(field::node::input, name_of(operand));
      }
      for (std::string& output : std::span(new_names_).subspan(node.first_output - 1, node.output_count)) {
        if (output.empty()) output = fresh_.take(name + "_output");
        fields += bytes_field(field::node::output, output);
      }
      const Graph& graph = *spots_[index].graph;
      insert(spots_[index],
             fields + bytes_field(field::node::name, name) + encode_form(change_, node.form, graph, edits_.model()));
      import_domain(edits_, node.form, graph);
    }
  }

  void add_identities() {
    for (const auto& [old, operand] : identities_) {
      Spot spot = spot_of(*old);
      wait_for(spot, operand);
      insert(spot, bytes_field(field::node::input, name_of(operand)) + bytes_field(field::node::output, old->name) +
                       bytes_field(field::node::op_type, "Identity"));
    }
  }

  void edit_nodes() {
    std::set<const Node*, ById> writers;
    for (const auto& [value, name] : old_names_) writers.insert(value->producer);
    for (const Node* node : writers) {
      std::string fields;
      for (const Value* output : node->outputs) fields += bytes_field(field::node::output, name_of({output}));
      edits_.set(node->place, field::node::output, std::move(fields));
    }
    for (const auto& [node, operands] : wiring_.inputs) {
      std::vector<std::string> names = mapped(operands, [&](Operand operand) { return name_of(operand); });
      if (!is_removed(node) && names != input_names(*node)) set_inputs(edits_, *node, std::move(names));
    }
    for (const auto& [node, form] : change_.forms) {
      if (!is_removed(node)) edit_form(edits_, change_, form, *node);
    }
  }

  void remove_parts() {
    for (const Value* initializer : wiring_.removed_initializers) remove_value(edits_, *initializer);
    for (const Node* node : wiring_.removed_nodes) {
      edits_.remove(node->place);
      for (const Value* output : node->outputs) {
        if (output && !handed_over_.contains(output)) remove_value(edits_, *output);
      }
    }
  }

  // Fixes that touch the same bytes go in different passes. Inserting nothing touches them.
  void hold_back_rivals() {
    const auto keep = [&](Operand operand) {
      const Value* const value = operand.value;
      if (value && value->producer && !is_removed(value->producer)) edits_.insert_before(value->producer->place, {});
      if (value && value->initializer) edits_.insert_before(value->initializer->place, {});
    };
    for (const GraphChange::NewNode& node : change_.new_nodes) std::ranges::for_each(node.inputs, keep);
    for (const auto& [old, operand] : wiring_.replaced) keep(operand);
    for (const auto& [node, operands] : change_.inputs) {
      for (const auto& [index, operand] : operands) keep(operand);
    }
    // Of the fixes that share a constant, one must come after the others, to find it unread and remove it.
    for (const auto& [value, release] : wiring_.released) {
      const auto [entry, is_first] = analyses_.get<ReleasedUses>().of.try_emplace(value, release);
      auto& [count, reader] = entry->second;
      if (is_first) continue;
      count += release.first;
      if (count != value->uses.size() || is_removed(reader)) continue;
      const std::vector<Place> read = edits_.find(reader->place, field::node::input);
      for (std::size_t index = 0; index < read.size(); ++index) {
        if (reader->input(index) == value) edits_.substitute(read[index], read[index]);
      }
    }
  }

  const GraphChange& change_;
  Edits& edits_;
  Analyses& analyses_;
  const FreshNames& fresh_;
  Rewiring wiring_;
  std::vector<std::string> new_names_;  // By new value.
  std::vector<Spot> wanted_at_;         // Likewise.
  std::vector<Spot> spots_;             // By new node.
  std::map<const Value*, std::string, ById> old_names_;
  std::set<const Value*> handed_over_;
  std::vector<std::pair<const Value*, Operand>> identities_;
};

}  // namespace

void GraphChange::write(Edits& edits, Analyses& analyses) const { ChangeWriter(*this, edits, analyses).write(); }

}  // namespace onnxlint
