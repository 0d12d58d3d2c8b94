"""Names as they are printed: of symbols, and of the quantities that authors name."""

import re
import unicodedata
from dataclasses import dataclass

from theorycheck.language.loading.escapes import restored
from theorycheck.language.terms import Op, Term, free_symbols

_GREEK_NAMES = (
    "alpha beta gamma delta epsilon varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho "
    "sigma tau upsilon phi varphi chi psi omega ell Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi "
    "Omega"
)
_GREEK = {name: "\\" + name for name in _GREEK_NAMES.split()} | {
    "lam": r"\lambda",
    "lamda": r"\lambda",
    "eps": r"\varepsilon",
}
_DECORATIONS = {
    "star": r"{}^\star",
    "hat": r"\hat{{{}}}",
    "bar": r"\bar{{{}}}",
    "tilde": r"\tilde{{{}}}",
}
_ESCAPES = str.maketrans({sign: "\\" + sign for sign in "#$%&"})


def name_as_latex(name: str) -> str:
    """`x_star`, `x0` and `eta_max` as a mathematician writes them. LaTeX is left as it is."""
    name = restored(name)
    if not name.isidentifier():
        is_markup = re.search("[<>]", name) and "\\" not in name
        return (
            name
            if re.search(r"[\\^_{(]", name) and not is_markup
            else rf"\text{{{name.translate(_ESCAPES)}}}"
        )
    head, *parts = [p for p in re.split(r"_|(?<=\D)(?=\d+$)", name) if p] or [r"\_"]
    shown = _word(head)
    for decoration in (part for part in parts if part in _DECORATIONS):
        shown = _DECORATIONS[decoration].format(shown)
    below = ",".join(_word(part) for part in parts if part not in _DECORATIONS)
    return f"{shown}_{{{below}}}" if below else shown


def name_as_text(name: str) -> str:
    """A name in LaTeX stands in `$...$`, as in all prose."""
    return f"${restored(name)}$" if re.search(r"[\\^{]", restored(name)) else name


def _word(word: str) -> str:
    if word in _GREEK:
        return _GREEK[word]
    is_single = len(unicodedata.normalize("NFC", word)) == 1
    return word if is_single or word.isdigit() else rf"\mathrm{{{word}}}"


@dataclass(frozen=True, repr=False)
class Label:
    """The data of a NAMED term, whose args are (value, *arguments, *parameters).

    `latex` and `text` hold `#0`, `#1`, ... where the arguments go. The parameters are the other
    symbols of the definition: once one is substituted, the name no longer describes the value.
    """

    latex: str
    text: str
    definition: "Definition | None" = None

    def __repr__(self) -> str:
        return f"Label({self.latex})"


@dataclass(frozen=True)
class Definition:
    """name(*variables) = body."""

    name: str
    variables: tuple[Term, ...]
    body: Term

    @property
    def parameters(self) -> tuple[Term, ...]:
        return tuple(s for s in free_symbols(self.body) if s not in self.variables)


def labelled(value: Term, label: Label, *arguments: Term) -> Term:
    parameters = label.definition.parameters if label.definition else ()
    return Term(Op.NAMED, (value, *arguments, *parameters), label, value.shape)


def keeps_its_name(named: Term) -> bool:
    definition = named.data.definition
    original = definition.parameters if definition else ()
    current = named.args[len(named.args) - len(original) :]
    return all(
        now.op is Op.SYMBOL and now.data.name == then.data.name
        for now, then in zip(current, original, strict=True)
    )
