"""Leaner forms of two standard decorators. Type checkers see the standard ones."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeVar

__all__ = ["cached_property", "record"]

T = TypeVar("T")

if TYPE_CHECKING:
    from functools import cached_property

    from typing_extensions import dataclass_transform

    @dataclass_transform(eq_default=False, field_specifiers=(field,))
    def record(cls: type[T]) -> type[T]: ...

else:
    _GENERATED = ("__init__", "__dataclass_fields__")

    def record(cls: type[T]) -> type[T]:
        """A dataclass that is equal only to itself. Its code is generated on first use: a run uses half of them."""
        for name in _GENERATED:
            setattr(cls, name, _Deferred(cls, name))
        return cls

    class _Deferred:
        def __init__(self, cls: type, name: str) -> None:
            self._cls, self._name = cls, name

        def __get__(self, instance: object, owner: type) -> Any:
            for name in _GENERATED:
                delattr(self._cls, name)
            dataclass(eq=False, repr=False, match_args=False)(self._cls)
            generated = vars(self._cls)[self._name]
            return generated.__get__(instance, owner) if callable(generated) else generated

    class cached_property:  # noqa: N801
        """As in `functools` from Python 3.12, before which it takes a lock."""

        def __init__(self, compute: Callable[[Any], Any]) -> None:
            self._compute = compute
            self.__doc__ = compute.__doc__

        def __get__(self, instance: object, owner: type) -> Any:
            if instance is None:
                return self
            value = self._compute(instance)
            setattr(instance, self._compute.__name__, value)
            return value
