"""Reads an entry of `dimensions` in the JSON of `inspect`."""


def is_accepted(dimension, size):
    least, step = dimension.get("min", 1), dimension.get("step", 1)
    is_in_step = size % step in dimension.get("remainders", [least % step])
    return (least <= size <= dimension.get("max", size) and is_in_step) or size in dimension.get("also", [])
