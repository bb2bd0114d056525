"""The exceptions and the warning that Lodestar raises."""


class InputError(ValueError):
    """An argument is invalid or ambiguous. The message names the cause and the way out."""

    argument: str
    """The name of the argument at fault, such as ``"y_pred"``."""

    def __init__(self, message: str, argument: str = "") -> None:
        # The default lets pickle rebuild the error from its message before it restores the attribute.
        super().__init__(message)
        self.argument = argument


class ZeroWeightSumError(InputError, ZeroDivisionError):
    """Positive and negative weights cancel, so no weighted mean exists."""


class UndefinedMetricError(ZeroDivisionError):
    """A metric has no value on this data, and ``zero_division="raise"`` asked to be told."""


class UndefinedMetricWarning(UserWarning):
    """A metric has no value on this data, and ``zero_division="warn"`` put its default in the place."""
