"""Checks whether a dataset is fit to judge a model with."""

import io
import json
import os
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from PIL import Image
from tqdm import tqdm

from plotchain._util.errors import PlotChainError
from plotchain._util.installation import frozen_suite
from plotchain._util.text import counted, sha256
from plotchain.dataset import images
from plotchain.dataset.appearance import as_seen
from plotchain.dataset.fields.curve import POINTS_ASKED, CurveField
from plotchain.dataset.item import Item
from plotchain.dataset.loading import Dataset, load_dataset
from plotchain.dataset.manifest import MANIFEST, checksum_problems, read_manifest
from plotchain.scoring.policy import Policy
from plotchain.suites.catalog import DEFAULT_SUITE, suite_named, suite_of
from plotchain.suites.drawing_setup import missing_here
from plotchain.suites.engine.family import USERS
from plotchain.suites.guessability import judge
from plotchain.suites.guessing import AnswerKey, GuessingLimits, Hits
from plotchain.suites.order import Names, listed
from plotchain.suites.proving_process import provable, users_suite
from plotchain.suites.suite import Suite
from plotchain.suites.workers import jobs_for, workers

_ONLY_GENERATED = "only the plots that `plotchain generate` draws can be proved readable"


@dataclass(frozen=True)
class Check:
    name: str
    summary: str
    findings: list[str] = field(default_factory=list)
    # What the check had to leave out. A check that could do nothing at all says so in its summary.
    not_checked: list[str] = field(default_factory=list)


def audit(
    path: str | os.PathLike[str] | None = None,
    *,
    suite: str | None = None,
    family: Names = None,
    progress: bool = False,
) -> list[Check]:
    """Runs every check on a dataset, by default the frozen suite. It is sound if no check has findings.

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
            return [checksums, Check("other checks", "not checked: the dataset does not load")]
        raise
    items = dataset.items
    families = _grouped((item.family, item) for item in items)
    return [
        _checksums(dataset.source if dataset.table else dataset.root),
        *_notices(dataset),
        _tolerances(dataset),
        *_detail(items),
        _duplicates(items),
        _difficulty(families),
        _guessability(items),
        _readability(dataset, users, progress),
    ]


def _checksums(root: Path) -> Check:
    manifest = read_manifest(root)
    if manifest is None:
        return Check("checksums", f"not checked: there is no {MANIFEST}")
    problems = checksum_problems(root)
    files = len(manifest["files"])
    return Check("checksums", f"{files - len(problems):,} of {counted(files, 'file')} match", problems)


def _notices(dataset: Dataset) -> list[Check]:
    """Lists what a run would ask the user to check, such as a guessed encoding. Only they can tell if it is wrong."""
    if not dataset.notices:
        return []
    return [Check("notices", "only you can check these", not_checked=list(dataset.notices))]


def _tolerances(dataset: Dataset) -> Check:
    findings = Policy.built_in("plotread").meaningless_tolerances(dataset)
    fields = sum(len(item.fields) for item in dataset)
    return Check("tolerances", f"{fields - len(findings):,} of {counted(fields, 'field')} can be judged", findings)


def _detail(items: Sequence[Item]) -> list[Check]:
    """Checks that the points which a prompt allows can follow each curve, with half its tolerance to spare."""
    policy = Policy.built_in("plotread")
    needed = {
        f"{item.id}.{curve.name}": len(curve.fewest_points(share / 2))
        for item in items
        for curve in item.asked
        if isinstance(curve, CurveField) and curve.truth and (share := policy.tolerance_of(item, curve).relative)
    }
    if not needed:
        return []
    findings = [
        f"{name} takes {count:,} points, and an answer may have {POINTS_ASKED}; widen its tolerance, or ask for a part"
        for name, count in needed.items()
        if count > POINTS_ASKED
    ]
    most = counted(max(needed.values()), "point")
    summary = f"{most} bring any curve within half its tolerance; the prompt allows {POINTS_ASKED}"
    return [Check("detail", summary, findings)]


def _duplicates(items: Sequence[Item]) -> Check:
    findings = []
    pictures = []
    for item in items:
        try:
            pictures.append((_pixel_digest(item), item))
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


def _pixel_digest(item: Item) -> str:
    """Digests a picture's pixels, so that a copy which was saved again is still found."""
    image = item.read_image()
    images.check(image, decode=True)
    try:
        with Image.open(io.BytesIO(as_seen(image))) as picture:
            return f"{picture.size} {sha256(picture.convert('RGBA').tobytes())}"
    except OSError as error:
        raise ValueError("cannot be decoded") from error


def _difficulty(families: Sequence[Sequence[Item]]) -> Check:
    """Checks the split that a suite promises for its own families. Anyone else's labels are just counted."""
    findings = []
    for items in families:
        suite = suite_of(items[0])
        if suite is None:
            continue
        counts = Counter(item.difficulty for item in items)
        split = suite.difficulties or dict.fromkeys(counts, 1)
        if _departs_from(split, counts):
            promise = f"every {sum(split.values())} items should have {_tally(split)}"
            findings.append(f"{items[0].family} has {_tally(counts)}; {promise}")
    return Check("difficulty", _tally(Counter(item.difficulty for items in families for item in items)), findings)


def _departs_from(split: Mapping[str, int], counts: Counter[str]) -> bool:
    cycles, rest = divmod(counts.total(), sum(split.values()))
    if not cycles or not counts.keys() <= split.keys():
        return False
    return any(not 0 <= counts[name] - cycles * share <= min(rest, share) for name, share in split.items())


def _guessability(items: Sequence[Item]) -> Check:
    limits = max(suite.guessing_limits if suite else GuessingLimits() for suite in map(suite_of, items))
    judged = judge([AnswerKey.of(item) for item in items], limits)
    summary = f"the best constants pass {judged.best.fields} fields and {judged.best.items} items"
    return Check("guessability", summary, judged.findings, judged.not_checked)


def _readability(dataset: Dataset, users: Suite | None, progress: bool) -> Check:
    known = provable(dataset, users)
    known_ids = {item.id for item, _ in known}
    unknown = [item for item in dataset if item.id not in known_ids]
    not_checked = [_why_not_provable(unknown)] if unknown else []
    if not known:
        return Check("readability", f"not checked: {not_checked[0]}")

    missing = missing_here(dataset.manifest or {})
    arguments = (dataset.source, json.dumps(bool(missing)), *(users.families if users else ()))
    with (
        workers("plotchain.suites.proving_process", arguments, jobs_for(len(known))) as next_line,
        tqdm(known, unit="plot", leave=False, disable=not progress) as bar,
    ):
        problems = {item.id: json.loads(next_line(f"check {item.id}")) for item, _ in bar}

    if undecided := [name for name, found in problems.items() if found is None]:
        not_checked.append(
            f"{counted(len(undecided), 'item')} that cannot be drawn again "
            f"without {' and '.join(missing)}: {', '.join(undecided)}"
        )
    checked = len(known) - len(undecided)
    if not checked:
        return Check("readability", f"not checked: {'; '.join(not_checked)}")
    findings = [f"{name}: {'; '.join(found)}" for name, found in problems.items() if found]
    provers = " or ".join(dict.fromkeys(suite.proved_by for _, suite in known))
    summary = f"{provers} gets every field of {Hits(checked - len(findings), checked)} items"
    return Check("readability", summary, findings, not_checked)


def _why_not_provable(items: Sequence[Item]) -> str:
    reason = _ONLY_GENERATED
    if users_families := sorted({item.family for item in items if item.generation.get("suite") == USERS}):
        reason = f"to check {', '.join(users_families)}, give each module with --family"
    return f"{counted(len(items), 'item')} of no bundled family; {reason}"


def _grouped(keyed: Iterable[tuple[Hashable, Item]]) -> list[list[Item]]:
    groups = defaultdict(list)
    for key, item in keyed:
        groups[key].append(item)
    return list(groups.values())


def _ids(items: Sequence[Item]) -> str:
    return ", ".join(item.id for item in items)


def _tally(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in sorted(counts.items()))
