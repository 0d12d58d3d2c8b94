"""The headings of a run, from the docstrings of its files and folders."""

from collections.abc import Iterable, Iterator, Set
from pathlib import Path

from theorycheck.results import Section
from theorycheck.run.sources import PACKAGE_FILE, Sources, relative


def sections(sources: Sources, files: Iterable[str], without_claims: Set[str]) -> list[Section]:
    """A section for each of `files`, for the folders around them and for their set-up files."""
    paths = dict.fromkeys(map(sources.path, files))
    folders = {folder for path in paths for folder in path.parents}
    found: dict[Path, str] = {}
    for source in sources.files:
        path = sources.path(source.file)
        is_set_up = source.file in without_claims and _is_listed(path, sources)
        if path in paths or (is_set_up and path.parent in folders):
            found |= dict(_folders(path, sources.path(source.root), sources))
            found[path] = sources.outlines[path].docstring
    found |= {path: sources.outlines[path].docstring for path in paths if path not in found}
    return [_section(path, docstring, sources.base) for path, docstring in found.items()]


def _is_listed(path: Path, sources: Sources) -> bool:
    listed = sources.outlines[path.with_name(PACKAGE_FILE)].contents
    return path.stem in listed or path.name in listed


def _folders(path: Path, root: Path, sources: Sources) -> Iterator[tuple[Path, str]]:
    for folder in reversed(path.parents):
        if folder.is_relative_to(root) and (
            text := sources.outlines[folder / PACKAGE_FILE].docstring
        ):
            yield folder, text


def _section(path: Path, docstring: str, base: Path) -> Section:
    heading, _, setup = docstring.strip().partition("\n")
    heading = heading.strip().removesuffix(".") or path.stem.replace("_", " ").capitalize()
    return Section(relative(path, base), heading, setup.strip())
