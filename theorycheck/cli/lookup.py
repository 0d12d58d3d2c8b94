"""The commands list and show, which load claims and check none."""

import os
import textwrap
from argparse import Namespace

from theorycheck.cli.session import collected, origin, say
from theorycheck.language.phrasing import counted
from theorycheck.report.lines import fault_lines, statement_lines
from theorycheck.report.plaintext import prose_text
from theorycheck.run.collect import closest
from theorycheck.run.entries import Entry
from theorycheck.run.errors import UsageError
from theorycheck.run.selection import as_python_reads
from theorycheck.run.sources import find


def list_claims(call: Namespace) -> bool:
    sources = find(call.paths)
    with collected(call, sources) as (_, collection):
        entries = collection.entries
    width = max(len(entry.id) for entry in entries)
    for entry in entries:
        say(f"{entry.id:{width}}  {' '.join(prose_text(entry.title).split())}")
        _say_fault(entry)
    count = counted(sum(entry.is_claim for entry in entries), "claim")
    say(f"\n{count} in {origin(call, sources)}.", "dim")
    return not any(entry.fault for entry in entries)


def show(call: Namespace) -> bool:
    is_path = not call.paths and os.path.isfile(call.name.partition("::")[0])
    sources = find([call.name] if is_path else call.paths)
    with collected(call, sources) as (_, collection):
        entries = collection.entries
    name = as_python_reads(call.name)
    found = [e for e in entries if is_path or call.name == e.id or name == as_python_reads(e.name)]
    if not found:
        broken = [entry for entry in entries if not entry.is_claim]
        for entry in broken:
            _say_fault(entry)
        hint = " It may be in a file that did not load." if broken else ""
        raise UsageError(
            f"There is no claim {name!r} in {origin(call, sources)}.{closest(name, entries)}{hint}"
        )
    for entry in found:
        _say_claim(entry)
    return not any(entry.fault for entry in found)


def _say_claim(entry: Entry) -> None:
    say(prose_text(entry.title), "bold")
    say(f"{entry.id}, line {entry.line}", "dim")
    listings = entry.statement.listings if entry.statement else []
    parts = {
        "Statement": "\n".join(statement_lines(entry.statement)) if entry.statement else "",
        "Source": prose_text(entry.source),
        "Our reading": prose_text(entry.reading),
        "Notes": prose_text(entry.notes),
        "Uses": "\n".join(entry.using),
        "Expected verdict": entry.expect,
        "Corrected by": entry.corrected_by,
        "Code": "\n\n".join([*(listing.code.strip() for listing in listings), entry.code]),
    }
    for heading, text in parts.items():
        if text:
            say(f"\n{heading}", "bold")
            say(textwrap.indent(text.strip(), "  "))
    _say_fault(entry)
    say("")


def _say_fault(entry: Entry) -> None:
    for line in fault_lines(entry.fault) if entry.fault else ():
        say(f"  {line.text}", "red")
