"""Sorting a run's documents into groups, and matching them across groups."""

import logging
from collections import defaultdict
from collections.abc import Mapping, Sequence

from crfdisc.core.errors import InputError, UsageError, unknown_name
from crfdisc.formats.documents.rows import column
from crfdisc.formats.saved_run import Listing, SavedRun

MAX_GROUPS = 200
FEW_DOCUMENTS = 5
NO_VALUE = "(none)"

logger = logging.getLogger(__name__)

Groups = dict[str, list[Listing]]


def _values(documents: Sequence[Listing], name: str, source: object) -> list[str]:
    """Read a column. Unless one is so called, `name` is a document's ID without its folders."""
    known = list(dict.fromkeys(key for each in documents for key in each.columns))
    if key := column(known, name, str(source)):
        return [each.columns.get(key, "").strip() or NO_VALUE for each in documents]
    if name.lower() == "name":
        return [each.id.rpartition("/")[2] for each in documents]
    raise UsageError(f"{source}: {unknown_name('column', name, [*known, 'name'])}")


def groups_in(run: SavedRun, by: str, paired_by: str | None) -> Groups:
    """With `paired_by`, keep the documents that have a match in every group, in matching order."""
    listed = list(run.listings())
    documents = [each for each in listed if each.words]
    if not documents:
        raise InputError(f"{run.path}: holds no words to count; segment some texts")
    if len(documents) < len(listed):
        logger.warning("left out %d documents with no words", len(listed) - len(documents))
    groups: Groups = defaultdict(list)
    for value, document in zip(_values(documents, by, run.path), documents, strict=True):
        groups[value].append(document)
    if len(groups) > MAX_GROUPS:
        raise UsageError(
            f"'{by}' makes {len(groups):,} groups; choose a column with at most {MAX_GROUPS}"
        )
    groups = dict(sorted(groups.items()))
    if paired_by:
        keys = dict(
            zip((x.number for x in documents), _values(documents, paired_by, run.path), strict=True)
        )
        groups = _matched(groups, keys, paired_by)
    if len(groups) < 2:
        logger.warning("all documents have the same '%s', so there is nothing to test", by)
    elif few := [name for name, own in groups.items() if len(own) < FEW_DOCUMENTS]:
        logger.warning(
            "too few documents to trust the intervals and tests: under %d in %s",
            FEW_DOCUMENTS,
            ", ".join(few),
        )
    return groups


def _matched(groups: Groups, keys: Mapping[int, str], paired_by: str) -> Groups:
    tables = {name: {keys[each.number]: each for each in own} for name, own in groups.items()}
    for name, table in tables.items():
        if len(table) < len(groups[name]):
            raise UsageError(f"'{paired_by}' repeats within {name}; pair by a column that does not")
    shared = sorted(set.intersection(*map(set, tables.values())))
    if not shared:
        raise UsageError(f"no '{paired_by}' occurs in every group; pair by another column")
    if unmatched := sum(map(len, groups.values())) - len(shared) * len(groups):
        logger.warning("left out %d documents that lack a match in some group", unmatched)
    return {name: [table[key] for key in shared] for name, table in tables.items()}
