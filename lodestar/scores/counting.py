"""From the arguments of a score metric, data or a table, to what its formula reads."""

from __future__ import annotations

from typing import Any

from lodestar.inputs.partitions import is_partitioned
from lodestar.inputs.scores import Scored, read_scores
from lodestar.tallies.score_counts import ScoreCounts, count_scores
from lodestar.tallies.score_table import ScoreTable
from lodestar.tallies.tally import Tally, given_tally


def read(
    y_true: Any,
    y_score: Any,
    sample_weight: Any,
    labels: Any,
    pos_label: Any,
    argument: str = "y_score",
    *,
    one_column: bool = False,
) -> Scored | ScoreCounts:
    """Return the counts of a table or of Dask collections, or else the samples.

    A table holds one column of scores, so it counts a Dask matrix only if ``one_column`` is all that is read.
    A caller that had to look at the data first may pass what this returned as ``y_true``.
    """
    if isinstance(y_true, (Scored, ScoreCounts)):
        return y_true
    if isinstance(y_true, Tally):
        beside = {argument: y_score, "sample_weight": sample_weight, "labels": labels, "pos_label": pos_label}
        return given_tally(y_true, ScoreTable, **beside)._counts()  # type: ignore[union-attr]
    if is_partitioned(y_true, y_score, sample_weight) and (one_column or getattr(y_score, "ndim", 1) == 1):
        return ScoreTable.compute(
            y_true, y_score, labels=labels, pos_label=pos_label, sample_weight=sample_weight
        )._counts()
    return read_scores(y_true, y_score, sample_weight, labels, pos_label, argument)


def score_counts(y_true: Any, y_score: Any, sample_weight: Any, labels: Any, pos_label: Any) -> ScoreCounts:
    """Count the positive class against the rest."""
    data = read(y_true, y_score, sample_weight, labels, pos_label, one_column=True)
    return data if isinstance(data, ScoreCounts) else count_scores(data.against_rest(pos_label))


def class_columns(y_true: Any, y_score: Any, sample_weight: Any, labels: Any) -> Scored:
    """Return samples that have a score for each class or label."""
    if isinstance(y_true, Scored):
        return y_true
    return read_scores(y_true, y_score, sample_weight, labels, None, columns=True)


def samples(
    y_true: Any, y_score: Any, sample_weight: Any, labels: Any, pos_label: Any, argument: str
) -> Scored:
    """Return samples for a loss, which needs the score of each sample's own class."""
    data = read(y_true, y_score, sample_weight, labels, pos_label, argument)
    scored = data.samples(argument) if isinstance(data, ScoreCounts) else data
    scored.check_every_class_scored()
    return scored
