"""Pickle values that refer to a notebook's `functools.cache` functions.

Pickle stores such a function by name, and another process cannot import a notebook's names.
"""

import functools
import io
import pickle
import sys
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import cloudpickle

_CACHED_FUNCTION_TYPE = type(functools.cache(len))
_functions_by_key: dict[str, Callable[..., Any]] = {}


@dataclass
class Serialisable[T]:
    """A wrapper whose `value` survives pickling by any library, cached functions included."""

    value: T

    def __reduce__(self) -> tuple[Any, ...]:
        buffer = io.BytesIO()
        _Pickler(buffer).dump(self.value)
        return _unpickle_value, (buffer.getvalue(),)


class _Pickler(cloudpickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if not isinstance(value, _CACHED_FUNCTION_TYPE) or _is_importable(value):
            return super().reducer_override(value)
        key = vars(value).setdefault("_pickle_key", uuid.uuid4().hex)
        return _get_cached_function, (key, value.__wrapped__, value.cache_parameters())


def _unpickle_value(content: bytes) -> Serialisable[Any]:
    return Serialisable(pickle.loads(content))


def _is_importable(function: Any) -> bool:
    module = sys.modules.get(function.__module__)
    return (
        function.__module__ != "__main__" and getattr(module, function.__name__, None) is function
    )


def _get_cached_function(
    key: str, function: Callable[..., Any], options: dict[str, Any]
) -> Callable[..., Any]:
    """Return one cache per `key` and process, so that a worker compiles each trainer once."""
    return _functions_by_key.setdefault(key, functools.lru_cache(**options)(function))
