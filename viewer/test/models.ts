// Models for the tests, in ONNX's text syntax.

const HEADER = '<ir_version: 8, opset_import: ["" : 17, "my" : 1]>';

export function model(body: string, signature = "(float[batch,4] x) => (float[batch,4] y)", functions = ""): string {
  return `${HEADER}\ng ${signature} {\n${body}\n}\n${functions}`;
}

/** Nodes from `x` to `y`, named by their place. */
export function chain(length: number, nameOf: (place: number) => string, opOf = (_place: number) => "Tanh"): string {
  const value = (place: number) => (place < 0 ? "x" : place === length - 1 ? "y" : `v${place}`);
  const line = (place: number) =>
    `[${JSON.stringify(nameOf(place))}] ${value(place)} = ${opOf(place)}(${value(place - 1)})`;
  return model(Array.from({ length }, (_, place) => line(place)).join("\n"));
}

/** Twelve layers of two modules of ten nodes, one of which mixes the samples. */
export const LAYERED = chain(
  240,
  (place) => `/encoder/layer.${Math.floor(place / 20)}/${place % 20 < 10 ? "attention" : "output"}/n${place}`,
  (place) => (place === 45 ? "Softmax<axis = 0>" : "Tanh"),
);

export const NESTED = model(
  `[first] a = Neg(x)
   [gate] b = If(flag) <
     then_branch = t () => (float[batch,4] u) { [inner] u = Sin(a) },
     else_branch = e () => (float[batch,4] w) { w = Cos(a) }>
   [call] y = my.Twice(b)`,
  "(float[batch,4] x, bool flag) => (float[batch,4] y)",
  '<domain: "my", opset_import: ["" : 17]>\nTwice (p) => (q) { [sum] q = Add(p, p) }',
);
