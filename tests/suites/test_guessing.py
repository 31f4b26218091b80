from hypothesis import given, settings
from hypothesis import strategies as st

from plotchain.dataset.curves.axes import Axis
from plotchain.dataset.fields.curve import CurveField, TrueCurve
from plotchain.dataset.tolerance import Tolerance
from plotchain.suites.guessing import AnswerKey, CurveTarget, Hits, NumberTarget, best_constant, guess

TARGETS = st.builds(
    NumberTarget, st.integers(-20, 20), st.builds(Tolerance, st.integers(0, 5), st.sampled_from([0, 0.25]))
)


@settings(max_examples=100, derandomize=True, database=None, deadline=None)
@given(st.lists(TARGETS, min_size=1, max_size=12))
def test_no_number_passes_more_than_the_best_constant(targets):
    def passes(answer):
        return sum(target.accepts(answer) for target in targets)

    assert passes(best_constant(targets)) == max(passes(quarter / 4) for quarter in range(-100, 101))


def test_the_best_constant_need_not_be_one_of_the_truths():
    assert (
        best_constant(
            [NumberTarget(0, Tolerance(3, 0)), NumberTarget(5, Tolerance(3, 0)), NumberTarget(50, Tolerance(9, 0))]
        )
        == 2.5
    )


def test_an_item_passes_on_its_final_fields_alone():
    exact = Tolerance(0, 0)
    rows = [(1, 1, 7), (1, 1, 8), (1, 2, 9), (2, 1, 9)]
    keys = [
        AnswerKey("f", {name: NumberTarget(truth, exact) for name, truth in zip("abc", row, strict=True)}, ["a", "b"])
        for row in rows
    ]
    guesses = guess(keys)
    assert guesses.constants == {("f", "a"): 1, ("f", "b"): 1, ("f", "c"): 9}
    assert (guesses.fields, guesses.items) == (Hits(8, 12), Hits(2, 4))


def test_one_curve_is_a_guess_only_if_it_passes_for_others():
    def level_lines(*heights):
        truths = (TrueCurve(((0, height), (1, height))) for height in heights)
        fields = (CurveField(name="c", truth=truth, x_axis=Axis(0, 1), y_axis=Axis(0, 1)) for truth in truths)
        return [AnswerKey("f", {"c": CurveTarget(field, Tolerance(0, 0.01))}, ["c"]) for field in fields]

    assert guess(level_lines(0.2, 0.5, 0.8)).items == Hits(0, 3)
    assert guess(level_lines(0.2, 0.492, 0.5, 0.508)).items == Hits(3, 4)
