"""A claim and a result as a notebook shows them."""

from theorycheck.report.templating import fill
from theorycheck.results import Result, Typeset


def claim_html(title: str, statement: Typeset, source: str = "", notes: str = "") -> str:
    claim = {"title": title, "statement": statement, "source": source, "notes": notes}
    return fill("notebook.html", claim=claim, result=None)


def result_html(result: Result) -> str:
    return fill("notebook.html", result=result)
