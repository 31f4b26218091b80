import pytest

from plotchain import PlotChainError, Tolerance, load_dataset, load_policy, score_reply

POLICY = """\
# Wider, for scans from the café.
scale = 2

[families.beta]
scale = 3
cp_low = { abs = 1, rel = "0.5" }
cp_high = { scale = 0.5 }
"""


def policy_from(work, content):
    path = work.folder / "policy.toml"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_policy(path, load_dataset(work.dataset))


def test_a_value_on_the_limit_passes_except_under_the_papers_rule():
    tolerance = Tolerance(0.35, 0.2)
    assert tolerance.accepts(2.0, 1.65)
    assert not tolerance.accepts(2.0, 1.65, raw_floats=True)
    assert not tolerance.accepts(2.000001, 1.65)


def test_either_part_of_a_tolerance_is_enough():
    assert [Tolerance(1, 0.1).accepts(answer, -100) for answer in (-111, -110, -90, -89)] == [False, True, True, False]
    assert [Tolerance(1, 0.1).accepts(answer, 0) for answer in (-1, 1.01)] == [True, False]


def test_the_most_specific_rule_wins(work):
    policy, (alpha, beta, *_) = policy_from(work, POLICY), load_dataset(work.dataset)
    assert policy.tolerance(alpha, "width") == Tolerance(10, 0)
    assert [policy.tolerance(beta, name) for name in beta.fields] == [
        Tolerance(15, 0),
        Tolerance(1, 0.5),
        Tolerance(1, 0),
    ]
    assert score_reply(alpha, '{"width": 108}', policy).passed
    assert not score_reply(alpha, '{"width": 108}').passed


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_policy_saved_on_windows_is_the_same_policy(work, encoding):
    assert policy_from(work, POLICY.replace("\n", "\r\n").encode(encoding)) == policy_from(work, POLICY)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("\n[families.alpa]\nscale = 2", r"policy.toml:2: unknown family: 'alpa'; did you mean 'alpha'\?"),
        ("[families.beta]\n\nwidht = [1, 0]", r":3: unknown field of beta: 'widht'; did you mean 'width'\?"),
        ("", ":1: sets nothing"),
        ("scael = 2", r":1: unknown setting: 'scael'; did you mean 'scale'\?"),
        ("[alpha]\nscale = 2", r":1: .*write \[families.alpha\]"),
        ('base = "strikt"', r":1: .*did you mean 'strict'\?"),
        ("scale = 1\n[families.beta]\nscale = -1", ":3: scale must be a number above 0"),
        ("[families.beta]\nwidth = 5", r":2: .*must be \[absolute, relative\]"),
        ("[families.beta]\nwidth = [nan, 0]", r":2: .*must be \[absolute, relative\]"),
        ("\nscale = = 2", ":2: is not valid TOML"),
    ],
)
def test_a_mistake_is_named_with_its_line(work, content, message):
    with pytest.raises(PlotChainError, match=message):
        policy_from(work, content)


def test_a_strict_tolerance_is_never_guessed(work):
    dataset = load_dataset(work.dataset)
    with pytest.raises(PlotChainError, match=r"plotchain.jsonl:1: item 'item_000' has no strict tolerance"):
        load_policy("strict", dataset).digest(dataset)


def test_a_policy_is_known_by_its_limits(work):
    dataset = load_dataset(work.dataset)
    default = load_policy("plotread", dataset).digest(dataset)
    assert policy_from(work, "scale = 1").digest(dataset) == default != policy_from(work, POLICY).digest(dataset)
