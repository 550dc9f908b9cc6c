// Matrix products and determinants.

#include "linter/shapes/operators/matrix.h"

#include "linter/shapes/operators/shared_checks.h"

namespace onnxlint {
namespace {

Fault cannot_multiply(const Call& call, const Factor& a, const Factor& b) {
  return call.fault(FaultKind::shape, "{} cannot multiply {}, of shape {}, by {}, of shape {}", call.node(),
                    call.name(a.input), shape_text(call.shape(a.input).value_or(*a.dims)), call.name(b.input),
                    shape_text(call.shape(b.input).value_or(*b.dims)));
}

// The shape of the first factor of a `Gemm`, after `transA`.
std::optional<std::vector<Expr>> left_factor(Call& call, std::size_t a) {
  if (call.is("Gemm") && call.version() >= 29) {
    call.require_rank_at_least(a, 1);
    if (!call.shape(a)) return std::nullopt;
  } else {
    try {
      call.require_rank(a, 2);
    } catch (Fault& fault) {
      // ONNX Runtime's kernel takes a vector for a row.
      throw std::move(fault)
          .help("flatten {} to a matrix, or use `MatMul`", call.name(a))
          .tolerated(call.in(a).rank() == 1U);
    }
  }
  std::vector<Expr> dims = call.shape(a) ? to_vector(*call.shape(a)) : unknown_dims(2);
  if (call.integer("transA") != 0 && dims.size() > 1) std::swap(dims.back(), dims[dims.size() - 2]);
  return dims;
}

Dims batch_of(Dims dims) { return dims.first(dims.size() - std::min<std::size_t>(dims.size(), 2)); }

}  // namespace

std::optional<std::vector<Expr>> matmul_shape(Call& call, const Factor& a, const Factor& b) {
  call.require_rank_at_least(a.input, 1);
  call.require_rank_at_least(b.input, 1);
  if (!a.dims || !b.dims || a.dims->empty() || b.dims->empty()) return std::nullopt;
  const Dims left = *a.dims;
  const Dims right = *b.dims;
  const Expr& rows = right[batch_of(right).size()];
  if (!call.unify(left.back(), rows)) {
    Fault fault =
        cannot_multiply(call, a, b).note("the inner sizes are {} and {}, and must be equal", left.back(), rows);
    if (left.back().is(right.back())) {
      throw std::move(fault).help("transpose the last two axes of {}", call.name(b.input));
    }
    throw std::move(fault).help("check the size of the layer's input against the size that it was built for");
  }
  std::optional<std::vector<Expr>> dims = call.broadcast(batch_of(left), batch_of(right));
  if (!dims) {
    throw cannot_multiply(call, a, b)
        .note("the leading axes {} and {} do not broadcast", shape_text(batch_of(left)), shape_text(batch_of(right)))
        .help("make each pair of leading sizes equal, or one of them 1");
  }
  dims->reserve(dims->size() + 2);
  if (left.size() > 1) dims->push_back(left[left.size() - 2]);
  if (right.size() > 1) dims->push_back(right.back());
  return dims;
}

void infer_matmul(Call& call, std::size_t a, std::size_t b) {
  if (const auto dims = matmul_shape(call, {a, call.shape(a)}, {b, call.shape(b)})) call.set_shape(0, *dims);
}

void infer_gemm(Call& call, std::size_t a, std::size_t b, std::size_t bias) {
  std::optional<std::vector<Expr>> dims = left_factor(call, a);
  const Dims right = call.require_rank(b, 2);
  if (!dims) return;
  const std::size_t inner_b = call.integer("transB") != 0 ? 1 : 0;
  if (!call.unify(dims->back(), right[inner_b])) {
    Fault fault = cannot_multiply(call, {a, Dims(*dims)}, {b, right})
                      .note("with `transA` = {:d} and `transB` = {}, the inner sizes are {} and {}, and must be equal",
                            call.integer("transA") != 0, inner_b, dims->back(), right[inner_b]);
    if (dims->back().is(right[1 - inner_b])) throw std::move(fault).help("set `transB` to {}", 1 - inner_b);
    throw std::move(fault).help("check the size of the layer's input against the size that it was built for");
  }
  dims->back() = right[1 - inner_b];
  call.set_shape(0, *dims);
  call.require_broadcast_to(bias, *call.out(0).shape, "the shape of the product");
}

void shapes::matmul(Call& call) { infer_matmul(call, 0, 1); }

void shapes::gemm(Call& call) {
  infer_gemm(call, 0, 1, 2);
  if (call.version() < 7 && call.integer("broadcast") == 0) {
    call.require_shape(2, to_vector(*call.out(0).shape), "[M,N] (`broadcast` is not set)");
  }
}

void shapes::multiply_by_groups(Call& call) {
  const Dims tokens = call.require_rank(0, 2);
  const Dims weights = call.require_rank(1, 3);
  const bool is_transposed = call.integer("transB") != 0;
  const Expr& columns = weights[is_transposed ? 1 : 2];
  call.require_dim(1, is_transposed ? 2 : 1, tokens[1], "the size of a token");
  const Expr selections = call.require_rank(2, 2)[1];
  const Expr rows = call.require_dim(2, 0, tokens[0], "the number of tokens");
  call.require_shape(3, {weights[0], columns}, "[groups,output size]");
  if (const auto group = first_outside(call, 2, weights[0])) {
    throw call
        .fault(FaultKind::index, "{} selects group {}, but {} has {}", call.node(), *group, call.name(1), weights[0])
        .help("count the groups from 0; a negative index does not count from the end");
  }
  call.set_shape(0, {rows, selections, columns});
}

void shapes::determinant(Call& call) {
  call.require_rank_at_least(0, 2);
  const Shape dims = call.shape(0);
  if (!dims) return;
  if (!call.unify(call.dim(0, -2), call.dim(0, -1))) {
    throw call
        .fault(FaultKind::shape, "{} needs square matrices, but {} has shape {}", call.node(), call.name(0),
               shape_text(*dims))
        .help("give the last two axes the same size");
  }
  call.set_shape(0, to_vector(batch_of(*dims)));
}

}  // namespace onnxlint
