"""ONNX's elements as NumPy arrays. Only a rule that asks for one needs NumPy."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

# The bits of the exponent and of the fraction, and the bias.
_SMALL_FLOATS = {
    "float8e4m3fn": (4, 3, 7),
    "float8e4m3fnuz": (4, 3, 8),
    "float8e5m2": (5, 2, 15),
    "float8e5m2fnuz": (5, 2, 16),
    "float6e2m3": (2, 3, 1),
    "float6e3m2": (3, 2, 3),
    "float4e2m1": (2, 1, 1),
}
_PACKED_BITS = {"int4": 4, "uint4": 4, "float4e2m1": 4, "int2": 2, "uint2": 2}


def dtype_of(element_type: str) -> np.dtype[Any]:
    if element_type in ("float", "bfloat16", "float8e8m0", *_SMALL_FLOATS):
        return np.dtype(np.float32)
    if element_type in _PACKED_BITS:
        return np.dtype(np.uint8 if element_type.startswith("u") else np.int8)
    return np.dtype(object if element_type == "string" else element_type)


def from_list(items: object, element_type: str | None) -> NDArray[Any] | None:
    if element_type == "string":
        items = [str(item).encode() for item in (items if isinstance(items, tuple) else [items])]
    return None if element_type is None else np.array(items).astype(dtype_of(element_type))


def shaped(array: NDArray[Any], shape: Sequence[object] | None) -> NDArray[Any] | None:
    sizes = [size for size in shape or () if isinstance(size, int)]
    fits = shape is not None and len(sizes) == len(shape) and math.prod(sizes) == array.size
    return array.reshape(sizes) if fits else None


def from_chunks(chunks: list[bytes], element_type: str, shape: Sequence[int]) -> NDArray[Any]:
    if element_type == "string":
        return np.array(chunks, dtype=object).reshape(shape)
    data = bytearray()
    chunks.reverse()
    while chunks:  # Lets go of each as it is copied.
        data += chunks.pop()
    return _decode(data, element_type)[: math.prod(shape)].reshape(shape)


def to_bytes(data: object, element_type: str | None) -> tuple[str, tuple[int, ...], bytes]:
    """The element type, the shape and the `raw_data` of an array, converted to that type if one is given."""
    array = np.asarray(data)
    if array.dtype.kind in "OSU":
        raise TypeError(f"a tensor takes numbers, not {data!r:.60}")
    own = "double" if array.dtype.name == "float64" else "float" if array.dtype.name == "float32" else array.dtype.name
    element_type = element_type or own
    if element_type in (*_SMALL_FLOATS, *_PACKED_BITS, "float8e8m0", "string"):
        raise TypeError(f"a tensor of `{element_type}` cannot be added; add a wider one and a `Cast`")
    converted = array.astype(dtype_of(element_type).newbyteorder("<"))
    if converted.dtype.kind in "biu" and not np.array_equal(converted, array):
        raise ValueError(f"not every element is a value of the type `{element_type}`")
    if element_type == "bfloat16":  # The upper half of each float, rounded to even.
        words = converted.view("<u4").astype(np.uint64)
        converted = np.where(np.isnan(converted), 0x7FFF, (words + 0x7FFF + words // 2**16 % 2) // 2**16).astype("<u2")
    return element_type, array.shape, converted.tobytes()


def _decode(data: bytearray, element_type: str) -> NDArray[Any]:
    if element_type == "bfloat16":
        return (np.frombuffer(data, "<u2").astype(np.uint32) << 16).view(np.float32)
    codes: NDArray[Any] = np.frombuffer(data, np.uint8)
    if bits := _PACKED_BITS.get(element_type):
        # Each code goes to the top of a byte, so that shifting it down extends its sign.
        raised = (codes[:, None] << np.arange(8 - bits, -1, -bits, dtype=np.uint8)).ravel()
        codes = raised.view(np.int8 if element_type.startswith("int") else np.uint8) >> (8 - bits)
    if element_type.startswith("float6"):  # These straddle bytes.
        stream = np.unpackbits(codes, bitorder="little")
        codes = np.packbits(stream[: stream.size // 6 * 6].reshape(-1, 6), axis=1, bitorder="little").ravel()
    if element_type in _SMALL_FLOATS or element_type == "float8e8m0":
        return np.array([_small_float(code, element_type) for code in range(256)], np.float32).take(codes)
    return codes if bits else np.frombuffer(data, dtype_of(element_type).newbyteorder("<"))


def _small_float(code: int, element_type: str) -> float:
    if element_type == "float8e8m0":
        return math.nan if code == 0xFF else math.ldexp(1, code - 127)
    exponent_bits, fraction_bits, bias = _SMALL_FLOATS[element_type]
    sign = -1.0 if code >> (exponent_bits + fraction_bits) else 1.0
    exponent, fraction = divmod(code % 2 ** (exponent_bits + fraction_bits), 2**fraction_bits)
    if element_type == "float8e5m2" and exponent == 0b11111:
        return math.nan if fraction else sign * math.inf
    if (element_type.endswith("fnuz") and code == 0x80) or (element_type.endswith("fn") and code & 0x7F == 0x7F):
        return math.nan
    significand = fraction + (2**fraction_bits if exponent else 0)
    return sign * math.ldexp(significand, max(exponent, 1) - bias - fraction_bits)
