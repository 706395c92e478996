"""Turns parts of an answer's JSON into the types that `records` and `_answers` declare."""

import functools
from collections.abc import Callable
from dataclasses import is_dataclass
from types import NoneType, UnionType
from typing import Any, TypeAlias, Union, get_args, get_origin, get_type_hints

import numpy as np

from .records import Positions

Decoder: TypeAlias = Callable[[Any], Any]


@functools.cache
def field_types(kind: type) -> dict[str, Any]:
    """By their names in the JSON. There `from_` is `from`."""
    return {name.removesuffix("_"): hint for name, hint in get_type_hints(kind).items()}


@functools.cache
def decoder(hint: Any) -> Decoder:
    """A field that the JSON leaves out is decoded from None: to an empty list, 0 or False if it cannot be None."""
    origin, arguments = get_origin(hint), get_args(hint)
    if hint == Positions:
        return lambda value: np.array(value or [], dtype=np.int32).reshape(-1, 3)
    if origin in (Union, UnionType):
        decode = decoder(next(argument for argument in arguments if argument is not NoneType))
        return lambda value: None if value is None else decode(value)
    if origin is list:
        decode = decoder(arguments[0])
        return lambda value: [decode(item) for item in value or []]
    if origin is tuple:
        return lambda value: tuple(tuple(item) if isinstance(item, list) else item for item in value)
    if isinstance(hint, type) and is_dataclass(hint):
        return record_decoder(hint)
    if hint in (bool, int, float):
        return lambda value: hint(value or 0)
    return lambda value: value


def record_decoder(kind: type) -> Decoder:
    fields = [(name, decoder(hint)) for name, hint in field_types(kind).items()]
    return lambda value: kind(*[decode((value or {}).get(name)) for name, decode in fields])
