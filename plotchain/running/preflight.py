"""Finds, before the first call, whatever would otherwise show only after money was spent."""

from plotchain._util.errors import PlotChainError
from plotchain._util.text import printable, quoted
from plotchain._util.writing import check_writable
from plotchain.models.providers.base import Fatal
from plotchain.models.settings import Settings
from plotchain.running.cassettes import Header
from plotchain.running.plan import Plan
from plotchain.suites.catalog import suite_of

# Their names say nothing of the model, so only a reply can be priced.
_PRICED_BY_REPLY = ("python", "azure")
_REMEDY = "Pass --take=NAME for a new recording, or --replay to use this one"


def check_ready(plan: Plan) -> None:
    if not plan.is_recorded:
        plan.model.endpoint(plan.options.endpoint)
        _check_reader(plan)
        _check_preprocess(plan)
        return
    recorded = plan.origin  # Under --replay too, so that a damaged header is named first.
    if not plan.may_call:
        _check_same_experiment(plan, recorded)
        return
    calls = plan.unrecorded(plan.items)
    if not (recorded and recorded.imported_from):
        plan.recording.check_continues(plan.header)
    elif calls or not _has_default_settings(plan):
        problem = f"{plan.recording.folder} was imported, so its settings are unknown and it cannot be continued"
        raise PlotChainError(printable(f"{problem}. {_REMEDY}"))
    if calls:
        _check_can_call(plan)


def _check_reader(plan: Plan) -> None:
    if plan.model.built_in and plan.model.name == "reference":
        for suite in filter(None, map(suite_of, plan.items)):
            if suite.reader is None:
                raise PlotChainError(
                    f"the reference reader reads only the plots of v1, not those of {suite.name}; "
                    "`plotchain audit` proves them readable, and --model blind gives their floor"
                )


def _check_preprocess(plan: Plan) -> None:
    if plan.options.experiment.preprocess:
        plan.call_for(plan.requests_of(plan.items[0])[0], lambda *_: None)


def _check_same_experiment(plan: Plan, recorded: Header | None) -> None:
    """A replay needs no settings, but must not pass for an experiment that was never run."""
    for name, value in plan.redactor.settings(plan.options.experiment.settings).items():
        if recorded and recorded.settings.get(name) != value:
            option = f"--{name.replace('_', '-')}"
            raise PlotChainError(printable(f"{plan.recording.folder} was not recorded with this {option}"))


def _has_default_settings(plan: Plan) -> bool:
    options = plan.options
    return (
        options.settings == Settings()
        and not options.experiment.settings
        and plan.endpoint == plan.model.default_endpoint
    )


def _check_can_call(plan: Plan) -> None:
    options, model = plan.options, plan.model
    if options.max_cost is not None and model.provider not in _PRICED_BY_REPLY and plan.prices.price(1, 1) is None:
        raise PlotChainError(f"--max-cost cannot be kept: the price of {quoted(model.label)} is unknown; pass --price")
    if options.dry_run:
        return
    model.api_key(options.key_variable)
    check_writable(plan.recording.folder, "cassettes")
    _check_preprocess(plan)
    if model.provider == "python":
        try:
            plan.connect()
        except Fatal as error:
            raise PlotChainError(printable(plan.redactor.text(str(error)))) from None
