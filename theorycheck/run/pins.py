"""A TOML file that says which verdicts each claim may get: `name = ["proved"]`."""

from pathlib import Path
from typing import TypeAlias

import msgspec

from theorycheck.run.errors import UsageError
from theorycheck.verdicts import VerdictName

Pins: TypeAlias = dict[str, list[VerdictName]]


def read_pins(path: Path) -> Pins:
    try:
        return msgspec.toml.decode(path.read_text(encoding="utf-8-sig"), type=Pins)
    except (OSError, ValueError, msgspec.MsgspecError) as error:
        raise UsageError(
            f'Can\'t read {path}: {error}. Write lines like name = ["proved"].'
        ) from error
