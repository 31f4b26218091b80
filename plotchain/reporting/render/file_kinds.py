"""How the writer knows the pages and summaries that PlotChain wrote, in any release."""

from plotchain._util.writing import FileKind

_PAGE = rb"<!doctype html>.{0,1000}?<title>PlotChain: "

RUN_PAGE_FILE = FileKind.starting("run's page", _PAGE + rb"(?!Comparison on |Choice on |Trend on |Audit of )")
RUN_SUMMARY_FILE = FileKind.starting("run's summary", rb"## PlotChain: ")
COMPARISON_PAGE_FILE = FileKind.starting("comparison's page", _PAGE + rb"(Comparison|Choice) on ")
COMPARISON_SUMMARY_FILE = FileKind.starting("comparison's summary", rb"## (Comparison|Choice) on ")
COMPARISON_FILE = FileKind.starting("comparison", rb'\{\s*"format":\s*1,\s*"dataset":')
AUDIT_PAGE_FILE = FileKind.starting("audit's page", _PAGE + rb"Audit of ")
TREND_PAGE_FILE = FileKind.starting("trend's page", _PAGE + rb"Trend on ")
TREND_SUMMARY_FILE = FileKind.starting("trend's summary", rb"## Trend on ")
TREND_FILE = FileKind.starting("trend", rb'\{\s*"format":\s*1,\s*"kind":\s*"trend"')
