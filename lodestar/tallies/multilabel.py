"""One two-by-two confusion matrix per label, or per sample."""

from __future__ import annotations

from typing import Any, Self

import numpy as np

from lodestar.arrays import Array, Data, Floats, Label
from lodestar.counters.labels import LabelCounter
from lodestar.display.tables import Table, abridged, records, weight_text
from lodestar.inputs.refusals import LABELS, MARKS, refuses
from lodestar.options import flag
from lodestar.summaries.class_counts import ClassCounts
from lodestar.summaries.matrix_counts import MatrixCounts
from lodestar.tallies.confusion import labels_repr
from lodestar.tallies.dispatch import count_groups, summarize
from lodestar.tallies.tally import Tally

_KEYS = ("label", "true_negatives", "false_positives", "false_negatives", "true_positives")
_REFUSALS = ("``samplewise`` is used on one label per sample.", MARKS, *LABELS)


class MultilabelConfusionMatrix(Tally[ClassCounts | MatrixCounts]):
    """True and false positives and negatives, for each label against the rest."""

    __slots__ = ()

    @classmethod
    @refuses(*_REFUSALS)
    def compute(
        cls,
        y_true: Data,
        y_pred: Data,
        *,
        labels: Data | None = None,
        label_count: int | None = None,
        sample_weight: Data | None = None,
        samplewise: bool = False,
    ) -> Self:
        """Count each label's outcomes, as scikit-learn's ``multilabel_confusion_matrix`` does.

        :param y_true: the true labels: a label matrix, sets of tags, or one class per sample.
        :param y_pred: the predicted labels, in the same form.
        :param labels: the labels (columns, tags or classes) to keep, in this order.
        :param label_count: the number of columns, if the matrices are flat and row-major.
        :param sample_weight: one weight per sample, that is per row.
        :param samplewise: keep every sample's outcomes, so that :meth:`to_array` has one matrix per sample.
        :returns: a tally that the label metrics accept in place of the data.
        """
        counter = _counter(labels, label_count, samplewise)
        return cls._of(summarize(counter, y_true, y_pred, sample_weight, to_add=True))

    @classmethod
    @refuses(*_REFUSALS)
    def per_group(
        cls,
        y_true: Data,
        y_pred: Data,
        groups: Data,
        *,
        labels: Data | None = None,
        sample_weight: Data | None = None,
        samplewise: bool = False,
    ) -> dict[Any, Self]:
        """Count each group of samples apart.

        :param y_true: the true labels: a label matrix, sets of tags, or one class per sample.
        :param y_pred: the predicted labels, in the same form.
        :param groups: each sample's group: one column, or several as a frame or a list of columns.
        :param labels: the labels that every tally keeps.
        :param sample_weight: one weight per sample.
        :param samplewise: keep every sample's outcomes.
        :returns: a tally for each group, in sorted order. With several columns the keys are tuples.
        """
        return cls._of_groups(
            count_groups(_counter(labels, None, samplewise), y_true, y_pred, sample_weight, groups)
        )

    @property
    def labels(self) -> tuple[Label, ...]:
        """The labels: column numbers or names, tags, or classes."""
        counts = self._merged()
        return () if counts is None else tuple(counts.labels.tolist())

    @property
    def total_weight(self) -> float:
        """The weight of all samples: their number, if no weights were given."""
        counts = self._merged()
        return 0.0 if counts is None else float(counts.total)

    def to_array(self) -> Floats:
        """Write out the matrices, as scikit-learn's ``multilabel_confusion_matrix`` returns them.

        :returns: a new array with ``[[TN, FP], [FN, TP]]`` per label, or per sample if ``samplewise``.
        """
        counts = self._merged()
        if counts is None:
            return np.zeros((0, 2, 2))
        if isinstance(counts, MatrixCounts) and counts.samplewise:
            table = np.stack(counts.row_outcomes().table(), axis=-1) * counts.weights[:, None]
        else:
            table = np.stack(counts.outcomes().table(), axis=-1)
        return table.reshape(-1, 2, 2)

    def __repr__(self) -> str:
        return labels_repr(self, self._merged())

    def _columns(self, places: Array | slice = slice(None)) -> list[list[Any]]:
        counts = self._merged()
        return (
            [[]] * 5
            if counts is None
            else [x[places].tolist() for x in (counts.labels, *counts.outcomes().table())]
        )

    def _table(self, places: Array | slice = slice(None), note: str = "") -> Table:
        rows = [
            [str(label), *map(weight_text, weights)]
            for label, *weights in zip(*self._columns(places), strict=True)
        ]
        return Table([key.replace("_", " ") for key in _KEYS], rows, note=note)

    def _repr_html_(self) -> str:
        return self._table(*abridged(len(self.labels))).to_html()

    def to_markdown(self) -> str:
        """Write the outcomes as a Markdown table.

        :returns: the table, with one row per label.
        """
        return self._table().to_markdown()

    def to_dict(self) -> dict[str, Any]:
        """Return the outcomes as plain JSON data; ``pandas.DataFrame(m.to_dict()["rows"])`` makes a frame.

        :returns: ``"labels"``, ``"total_weight"``, and under ``"rows"`` a dictionary per label with the keys
            ``"label"``, ``"true_negatives"``, ``"false_positives"``, ``"false_negatives"`` and
            ``"true_positives"``.
        """
        rows = records(_KEYS, *self._columns())
        return {"labels": [row["label"] for row in rows], "total_weight": self.total_weight, "rows": rows}


def _counter(labels: Any, label_count: int | None, samplewise: bool) -> LabelCounter:
    counter = LabelCounter(labels, label_count)
    counter.by_row, counter.samplewise = True, flag(samplewise, "samplewise")
    return counter
