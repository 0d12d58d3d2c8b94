"""The layout of the map that shows which lemma feeds which theorem."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from statistics import fmean
from typing import TypeVar

from theorycheck.results import Result

BOX_WIDTH, BOX_HEIGHT = 164, 58
_COLUMN_GAP, _ROW_GAP, _LANE_HEIGHT = 44, 12, 6
_SWEEPS = 4
# A claim's id and column. An arrow that skips a column has a lane there, under its lemma's id.
Slot = tuple[str, int]
Node = TypeVar("Node")


@dataclass(frozen=True)
class Box:
    result: Result
    x: float
    y: float


@dataclass(frozen=True)
class LemmaMap:
    width: float
    height: float
    boxes: list[Box]
    arrows: list[str]  # SVG paths


def lemma_maps(results: Sequence[Result], by_id: Mapping[str, Result]) -> list[LemmaMap]:
    """A map for each connected group of these claims and the lemmas that they use."""
    uses = [(lemma, r.id) for r in results for lemma in dict.fromkeys(r.using) if lemma in by_id]
    neighbours = _neighbours(uses)
    group_of: dict[str, str] = {}
    for first in neighbours:
        waiting = [first]
        while waiting:
            if (claim := waiting.pop()) not in group_of:
                group_of[claim] = first
                waiting += neighbours[claim]
    groups: dict[str, list[tuple[str, str]]] = {}
    for use in uses:
        groups.setdefault(group_of[use[0]], []).append(use)
    return [_lay_out(group, by_id) for group in groups.values()]


def _neighbours(links: Iterable[tuple[Node, Node]]) -> dict[Node, list[Node]]:
    found: dict[Node, list[Node]] = {}
    for one, other in links:
        found.setdefault(one, []).append(other)
        found.setdefault(other, []).append(one)
    return found


def _columns(uses: list[tuple[str, str]]) -> dict[str, int]:
    """Each claim stands right of its lemmas, and as close as it can to what it feeds."""
    sorter: TopologicalSorter[str] = TopologicalSorter()
    for lemma, theorem in uses:
        sorter.add(theorem, lemma)
    with suppress(CycleError):  # only an edited file has one; what it blocks is left off the map
        sorter.prepare()
    column: dict[str, int] = {}
    for depth, ready in enumerate(iter(sorter.get_ready, ())):
        column |= dict.fromkeys(ready, depth)
        sorter.done(*ready)
    neighbours = _neighbours(uses)
    for claim in reversed(list(column)):
        later = [column[n] for n in neighbours[claim] if column.get(n, 0) > column[claim]]
        column[claim] = min(later, default=column[claim] + 1) - 1
    return column


def _lay_out(uses: list[tuple[str, str]], by_id: Mapping[str, Result]) -> LemmaMap:
    column = _columns(uses)
    routes = [
        [*((lemma, c) for c in range(column[lemma], column[theorem])), (theorem, column[theorem])]
        for lemma, theorem in uses
        if theorem in column
    ]
    neighbours = _neighbours(link for route in routes for link in pairwise(route))
    slots = dict.fromkeys([*column.items(), *(slot for route in routes for slot in route)])
    heights = {s: BOX_HEIGHT if column[s[0]] == s[1] else _LANE_HEIGHT for s in slots}
    stacks: list[list[Slot]] = [[] for _ in range(max(column.values(), default=0) + 1)]
    for slot in slots:
        stacks[slot[1]].append(slot)
    height = max(sum(heights[slot] + _ROW_GAP for slot in stack) for stack in stacks)
    middle: dict[Slot, float] = {}
    for stack in stacks:
        middle |= _stacked(stack, heights, height)
    for stack in stacks * _SWEEPS:
        # Ordering each column by its neighbours' mean height undoes most crossings.
        pull = {slot: fmean(middle[n] for n in neighbours.get(slot, [slot])) for slot in stack}
        middle |= _stacked(sorted(stack, key=pull.__getitem__), heights, height)
    boxes = [
        Box(by_id[claim], _left(c), middle[claim, c] - BOX_HEIGHT / 2)
        for claim, c in sorted(column.items(), key=lambda slot: (slot[1], middle[slot]))
    ]
    width = _left(len(stacks) - 1) + BOX_WIDTH
    return LemmaMap(width, height, boxes, [_arrow(route, middle) for route in routes])


def _stacked(stack: list[Slot], heights: Mapping[Slot, int], height: float) -> dict[Slot, float]:
    top = (height - sum(heights[slot] + _ROW_GAP for slot in stack)) / 2
    middles = {}
    for slot in stack:
        middles[slot] = top + (heights[slot] + _ROW_GAP) / 2
        top += heights[slot] + _ROW_GAP
    return middles


def _left(column: int) -> int:
    return column * (BOX_WIDTH + _COLUMN_GAP)


def _arrow(route: list[Slot], middle: Mapping[Slot, float]) -> str:
    path = f"M{_left(route[0][1]) + BOX_WIDTH} {middle[route[0]]:g}"
    for start, end in pairwise(route):
        x, bend = _left(end[1]) - 7, _left(end[1]) - _COLUMN_GAP / 2
        path += f"H{_left(start[1]) + BOX_WIDTH}"
        path += f"C{bend:g} {middle[start]:g} {bend:g} {middle[end]:g} {x} {middle[end]:g}"
    return path + "m0-3l6 3l-6 3z"
