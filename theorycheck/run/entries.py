"""A claim as the scheduler knows it, and the result that it becomes."""

from collections.abc import Sequence

from theorycheck.evidence import Fault, Packed, Record
from theorycheck.results import Audit, Drawing, Link, Repair, Result, Row, Typeset
from theorycheck.run.sources import Source
from theorycheck.verdicts import Proved, Refuted, Verdict, VerdictName, passes


class Origin(Record, frozen=True):
    """How any worker finds a claim, and knows it for the one that was collected."""

    source: Source
    name: str
    fingerprint: str


class Entry(Record, frozen=True, kw_only=True):
    """All that is known before checking. An entry without a fault has its origin."""

    id: str
    name: str
    title: str
    file: str
    line: int
    statement: Typeset | None = None
    code: str = ""
    source: str = ""
    notes: str = ""
    reading: str = ""
    expect: VerdictName | None = None
    using: list[str] = []
    corrected_by: str | None = None
    formal: Packed = ""
    link: Link | None = None

    origin: Origin | None = None
    fault: Fault | None = None
    is_random: bool = False
    samplers: list[str] = []  # the names of the functions that it draws from
    hints: list[str] = []  # the lines of via=, in LaTeX
    unchecked: int = 0  # the displays of its document that have no %tc check
    captions: list[str] = []  # of the author's figures

    @property
    def is_claim(self) -> bool:
        return self.id != self.file


_CARRIED_OVER = [name for name in Entry.__struct_fields__ if name in Result.__struct_fields__]


def failed_file(file: str, fault: Fault) -> Entry:
    """The one entry of a file that did not load."""
    name = file.rpartition("/")[2]
    return Entry(id=file, name=name, title=f"{name} did not load", file=file, line=1, fault=fault)


def result_of(
    entry: Entry,
    verdict: Verdict,
    seconds: float,
    replay: str = "",
    drawings: Sequence[Drawing] = (),
    audit: Audit | None = None,
    repairs: Sequence[Repair] = (),
    via: Sequence[Row] = (),
) -> Result:
    # A derivation shows each line in its turn. A proof by an example has none.
    if isinstance(verdict, Proved) and any(s.kind == "heading" for s in verdict.proof.steps):
        via = [Row(hint, verdict.name) for hint in entry.hints]
    carried = {name: getattr(entry, name) for name in _CARRIED_OVER}
    return Result(
        **carried,
        verdict=verdict.name,
        passed=passes(verdict.name, entry.expect),
        seconds=round(seconds, 3),
        witness=verdict.witness.point if isinstance(verdict, Refuted) else None,
        evidence=verdict,
        replay=replay,
        drawings=list(drawings),
        audit=audit,
        repairs=list(repairs),
        via=list(via),
    )
