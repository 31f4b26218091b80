"""Checks whether a dataset is fit to judge a model with."""

import io
import json
import os
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path

from PIL import Image
from tqdm import tqdm

from plotchain._util.errors import PlotChainError
from plotchain._util.installation import frozen_suite
from plotchain._util.text import counted, figure, percent, sha256
from plotchain.dataset import images
from plotchain.dataset.appearance import as_seen
from plotchain.dataset.item import Item
from plotchain.dataset.loading import Dataset, load_dataset
from plotchain.dataset.manifest import MANIFEST, checksum_problems, read_manifest
from plotchain.suites.catalog import DEFAULT_SUITE, suite_named, suite_of
from plotchain.suites.generator import LIBRARIES
from plotchain.suites.guessing import FIELDS_LIMIT, ITEMS_LIMIT, ONE_FIELD_LIMIT, AnswerKey, Share, guess
from plotchain.suites.order import Names, listed
from plotchain.suites.proving_process import provable, users_suite
from plotchain.suites.suite import Suite
from plotchain.suites.v2.family import USERS
from plotchain.suites.workers import jobs_for, workers

FULL_FAMILY = 30  # the limits on guessing are set for families of this size
_ONLY_GENERATED = "only the plots of `plotchain generate` can be proved readable"
_FEWEST_VALUES = 10
_LUCKY_HITS = 3  # allowed on top of the limit where there are too few values: any constant passes one of one


@dataclass(frozen=True)
class Check:
    name: str
    summary: str
    findings: list[str] = field(default_factory=list)


def audit(
    path: str | os.PathLike[str] | None = None,
    *,
    suite: str | None = None,
    family: Names = None,
    progress: bool = False,
) -> list[Check]:
    """Every check on a dataset, by default the frozen suite. It is sound if no check has findings.

    `family` names the user's own family modules. No module is imported because a dataset names it.
    """
    if path is not None and suite is not None:
        raise PlotChainError("give a dataset or --suite, not both")
    users = users_suite(listed(family or None))
    root = frozen_suite(suite_named(suite or DEFAULT_SUITE.name).name) if path is None else Path(path).expanduser()
    try:
        dataset = load_dataset(root, verify=False)
    except PlotChainError:
        if (checksums := _checksums(root)).findings:  # they say which file was lost or changed
            return [checksums, Check("other checks", "not run: the dataset does not load")]
        raise
    items = dataset.items
    families = _grouped((item.family, item) for item in items)
    return [
        _checksums(dataset.source if dataset.table else dataset.root),
        _duplicates(items),
        _difficulty(families),
        _guessability(families),
        _readability(dataset, users, progress),
    ]


def _checksums(root: Path) -> Check:
    manifest = read_manifest(root)
    if manifest is None:
        return Check("checksums", f"not checked: there is no {MANIFEST}")
    problems, files = checksum_problems(root), len(manifest["files"])
    return Check("checksums", f"{files - len(problems):,} of {counted(files, 'file')} match", problems)


def _duplicates(items: Sequence[Item]) -> Check:
    findings, pictures = [], []
    for item in items:
        try:
            pictures.append((_pixel_digest(item.image), item))
        except ValueError as error:
            findings.append(f"{item.image}: {error}")
    by_picture = _grouped(pictures)
    by_truth = _grouped(((item.family, *sorted(item.truth.items())), item) for item in items)
    repeated = _grouped(((picture, item.prompt), item) for picture, item in pictures)
    findings += [f"the same picture: {_ids(group)}" for group in repeated if group[1:]]
    for group in by_truth:
        # One number may answer different questions by chance, and "not shown" is the same answer everywhere.
        numbers = sum(truth is not None for truth in group[0].truth.values())
        alike = _grouped((item.prompt if numbers == 1 else "", item) for item in group if numbers)
        findings += [
            f"the same truths: {_ids(same)}" for same in alike if same[1:] and same not in by_picture + repeated
        ]
    distinct = f"{counted(len(by_picture), 'distinct picture')} and {counted(len(by_truth), 'distinct set')} of truths"
    return Check("duplicates", f"{distinct} in {counted(len(items), 'item')}", findings)


def _pixel_digest(path: Path) -> str:
    """By pixels, so that a copy which was saved again is still found."""
    try:
        with Image.open(io.BytesIO(as_seen(images.read_checked(path, decode=True)))) as picture:
            return f"{picture.size} {sha256(picture.convert('RGBA').tobytes())}"
    except OSError as error:
        raise ValueError("cannot be decoded") from error


def _difficulty(families: Sequence[Sequence[Item]]) -> Check:
    """Only a suite's own families promise a split; anyone else's labels are just counted."""
    findings = []
    for items in families:
        if (suite := suite_of(items[0])) is None:
            continue
        counts = Counter(item.difficulty for item in items)
        split = suite.difficulties or dict.fromkeys(counts, 1)
        cycle = sum(split.values())
        cycles, rest = divmod(len(items), cycle)
        promised = cycles and counts.keys() <= split.keys()
        if promised and any(
            not 0 <= counts[name] - cycles * share <= min(rest, share) for name, share in split.items()
        ):
            findings.append(f"{items[0].family} has {_tally(counts)}; every {cycle} items should have {_tally(split)}")
    return Check("difficulty", _tally(Counter(item.difficulty for items in families for item in items)), findings)


def _guessability(families: Sequence[Sequence[Item]]) -> Check:
    keys = [AnswerKey.of(item) for items in families for item in items]
    full = {items[0].family for items in families if len(items) >= FULL_FAMILY}
    guesses = guess(keys)
    summary = f"the best constants pass {_shown(guesses.fields)} fields and {_shown(guesses.items)} items"
    if small := len(families) - len(full):
        summary += f"; overall limits not applied to {counted(small, 'family')} of under {FULL_FAMILY} items"

    findings = []
    if full:
        judged = guess([key for key in keys if key.family in full]) if small else guesses
        suites = [suite_of(items[0]) for items in families]
        limits = max(suite.guessing_limits if suite else (FIELDS_LIMIT, ITEMS_LIMIT) for suite in suites)
        for what, share, limit in zip(("fields", "items"), (judged.fields, judged.items), limits, strict=True):
            if share.rate > limit:
                findings.append(f"constants pass {_shown(share)} {what}; the limit is {limit:.0%}")
    for (family, name), share in sorted(guesses.by_field.items(), key=lambda entry: -entry[1].rate):
        luck = 0 if family in full and share.total >= _FEWEST_VALUES else _LUCKY_HITS
        if (share.passed - luck) / share.total > ONE_FIELD_LIMIT:
            constant = figure(guesses.constants[family, name])
            findings.append(f"{family}.{name}: {constant} passes {_shown(share)}; the limit is {ONE_FIELD_LIMIT:.0%}")
    return Check("guessability", summary, findings)


def _readability(dataset: Dataset, users: Suite | None, progress: bool) -> Check:
    ours, items = provable(dataset, users), dataset.items
    proved = {item.id for item, _ in ours}
    unnamed = sorted({item.family for item in items if item.generation.get("suite") == USERS and item.id not in proved})
    hint = f"; to check {', '.join(unnamed)}, give each module with --family" if unnamed else ""
    if not ours:
        reason = "the families are not PlotChain's" if unnamed else _ONLY_GENERATED
        return Check("readability", f"not checked: {reason}{hint}")
    arguments = (dataset.source, *(users.families if users else ()))
    with (
        workers("plotchain.suites.proving_process", arguments, jobs_for(len(ours))) as next_line,
        tqdm(ours, unit="plot", leave=False, disable=not progress) as bar,
    ):
        failed = [(item, suite, why) for item, suite in bar if (why := json.loads(next_line(f"check {item.id}")))]
    provers = " or ".join(dict.fromkeys(suite.proved_by for _, suite in ours))
    summary = f"{provers} gets every field of {_shown(Share(len(ours) - len(failed), len(ours)))} items"
    if others := len(items) - len(ours):
        summary += f"; it does not know the other {others:,}{hint}"
    if any(suite.proof_draws_again for _, suite, _ in failed):
        summary += f"; a finding may be false {_drawn_otherwise(dataset)}"
    return Check("readability", summary, [f"{item.id}: {'; '.join(why)}" for item, _, why in failed])


def _drawn_otherwise(dataset: Dataset) -> str:
    stored = (dataset.manifest or {}).get("libraries")
    drawn_with = stored if isinstance(stored, dict) else {}
    others = [f"{name} {used}" for name in LIBRARIES if (used := drawn_with.get(name)) not in (None, version(name))]
    if others:
        return f"without {', '.join(others)}, which drew the plots"
    return "if another kind of processor drew the plots"


def _grouped(keyed: Iterable[tuple[Hashable, Item]]) -> list[list[Item]]:
    groups = defaultdict(list)
    for key, item in keyed:
        groups[key].append(item)
    return list(groups.values())


def _ids(items: Sequence[Item]) -> str:
    return ", ".join(item.id for item in items)


def _tally(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in sorted(counts.items()))


def _shown(share: Share) -> str:
    return f"{share.passed:,} of {share.total:,} ({percent(share.rate)})"
