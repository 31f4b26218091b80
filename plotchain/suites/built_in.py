"""The two models that need no provider. Their replies are computed afresh, and never recorded."""

from plotchain.dataset.item import Item
from plotchain.suites import blind
from plotchain.suites.catalog import DEFAULT_SUITE, suite_of


def answer(model: str, item: Item, image: bytes, prompt: str) -> str:
    """Other people's plots get the default suite's answers: the paper's have the same families."""
    suite = suite_of(item) or DEFAULT_SUITE
    if model == "blind":
        return blind.answer(suite, item)
    return suite.reader(image, prompt) if suite.reader else ""
