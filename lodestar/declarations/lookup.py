"""Finding the declaration behind a function that a user passes as a metric."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from numbers import Real
from typing import Any, NamedTuple, TypeVar

from lodestar.declarations.metric import Metric
from lodestar.errors import InputError
from lodestar.inputs.names import plain
from lodestar.inputs.refusals import parameters_of

Function = TypeVar("Function", bound=Callable[..., Any])
# Takes a function's keywords, but for sample_weight. It gives None where they ask for more than one number.
Translation = Callable[..., Metric | None]

# By identity, so that a wrapper which copies a function's name and attributes is not taken for it.
_TRANSLATIONS: dict[int, Translation] = {}


def configured(metric: Any, **options: Any) -> Any:
    """Return a metric with the defaults of its ``score``, but for these options."""
    keywords = (metric.score.__kwdefaults__ or {}) | options
    keywords.pop("sample_weight", None)
    return metric(**keywords)


def stands_for(metric: type[Metric] | Translation) -> Callable[[Function], Function]:
    """Declare that a module's function computes a metric: with the same keywords, or after a translation."""

    def declare(function: Function) -> Function:
        _TRANSLATIONS[id(function)] = partial(configured, metric) if isinstance(metric, type) else metric
        return function

    return declare


class Call(NamedTuple):
    """A function of ``(y_true, y_pred)``, and the keywords that the caller has for it."""

    function: Callable[..., Any]
    options: dict[str, Any]

    @staticmethod
    def of(metric: Any, options: dict[str, Any], argument: str = "metric") -> Call:
        """Take the keywords out of a ``partial``; those in ``options`` prevail."""
        while isinstance(metric, partial) and not metric.args:
            metric, options = metric.func, metric.keywords | options
        if isinstance(metric, type) or not callable(metric):
            shown = f"the class {metric.__name__}" if isinstance(metric, type) else repr(metric)[:40]
            raise InputError(
                f"{argument} takes a method such as F1.score, or a function of (y_true, y_pred), "
                f"not {shown}.",
                argument,
            )
        return Call(metric, options)

    def number(self, y_true: Any, y_pred: Any, weights: Any, argument: str) -> float:
        """Call a user's function, which must return one number."""
        options = self.options if weights is None else self.options | {"sample_weight": weights}
        value = plain(self.function(y_true, y_pred, **options))
        if not isinstance(value, Real):
            raise InputError(
                f"The metric returned a {type(value).__name__}, not one number. Pass a score method, such as "
                "F1.score, or a function that picks one number from the result.",
                argument,
            )
        return float(value)

    def takes(self, keyword: str) -> bool:
        """Tell whether a declared function has a keyword."""
        return keyword in _keywords(self.function)

    def declaration(self) -> Metric | None:
        """Return the metric behind a ``score`` or a drop-in function; ``None`` for a user's function."""
        owner = getattr(self.function, "__self__", None)
        is_score = (
            isinstance(owner, type)
            and issubclass(owner, Metric)
            and self.function == getattr(owner, "score", 0)
        )
        translation: Any = owner if is_score else _TRANSLATIONS.get(id(self.function))
        if translation is None:
            return None
        keywords = (self.function.__kwdefaults__ or {}) | self.options
        if keywords.keys() != set(names := _keywords(self.function)):
            raise TypeError(_mismatch(self.function.__qualname__, names, keywords))
        keywords.pop("sample_weight", None)
        metric: Metric | None = translation(**keywords)
        return metric


def _keywords(function: Any) -> tuple[str, ...]:
    """Name a function's keyword-only parameters."""
    return parameters_of(function.__code__)[function.__code__.co_argcount :]


def _mismatch(function: str, names: tuple[str, ...], given: dict[str, Any]) -> str:
    if missing := [name for name in names if name not in given]:
        return f"{function} needs {missing[0]}. Pass partial({function}, {missing[0]}=...)."
    return f"{function} got an unexpected keyword argument {next(x for x in given if x not in names)!r}."
