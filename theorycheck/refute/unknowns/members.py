"""One explicit member of a class: a profile, moved to a centre, tilted and raised."""

from __future__ import annotations

from dataclasses import dataclass, replace

from theorycheck.language import build
from theorycheck.language.terms import ONE, TWO, ZERO, Op, Term
from theorycheck.refute.unknowns.classes import PROFILES, Demands
from theorycheck.refute.unknowns.profiles import Ball, Curve, Profile, Quadratic, Rotation, Slab
from theorycheck.refute.unknowns.rewriting import UnfitError, dot, minus, plus, times

# An anchor is a point of which the hypotheses say that it is a minimiser, a zero or a fixed point.
# "plain" centres a member at the origin, "tilted" adds an affine function, and "shifted" frees the
# centre too. In these the anchor is the origin. In "moved" it is free, and is the centre.
# "touching" is "tilted", but a disc has the origin on its rim, where all points of a set are put.
# "flattened" is tilted by the slope that a curve has far out, so it never reaches its lower bound.
PLACEMENTS = ("plain", "tilted", "shifted", "moved", "touching", "flattened")


@dataclass(frozen=True)
class Member:
    """level + inner(tilt, z) + profile(z), where z = x - centre. A lone entry is a scalar."""

    profile: Profile
    centre: Term
    tilt: Term
    level: Term
    conditions: tuple[Term, ...]

    def is_centred_at(self, x: Term) -> bool:
        return minus(x, self.centre).is_zero

    def domain(self, x: Term) -> Term:
        return self.profile.domain(minus(x, self.centre))

    def value(self, x: Term) -> Term:
        """Read as total."""
        z = minus(x, self.centre)
        return plus(ZERO if z.is_zero else self.profile.value(z), dot(self.tilt, z), self.level)

    def told(self, x: Term) -> Term:
        """The value, for the reader."""
        z = minus(x, self.centre)
        return plus(self.profile.told(z), dot(self.tilt, z), self.level)

    def derivative(self, x: Term, order: int) -> Term:
        z = minus(x, self.centre)
        if order > 1:
            return self.profile.derivative(z, order)
        return self.tilt if z.is_zero else plus(self.profile.derivative(z, 1), self.tilt)

    def prox(self, x: Term, step: Term) -> Term | None:
        z = minus(minus(x, self.centre), times(step, self.tilt))
        moved = (
            z if z.is_zero and not isinstance(self.profile, Slab) else self.profile.prox(z, step)
        )
        return moved and plus(moved, self.centre)

    def conjugate(self) -> Member:
        dual = self.profile.conjugate()
        level = minus(dot(self.tilt, self.centre), self.level)
        return Member(dual, self.tilt, self.centre, level, dual.conditions)


def member_of(demands: Demands, profile_name: str, anchor: Term | None) -> Member:
    profile, placement, new = PROFILES[profile_name][0](demands), demands.placement, demands.new
    zero = Term(Op.ZEROS, shape=demands.shape) if demands.shape else ZERO
    member = Member(profile, zero, zero, ZERO, profile.conditions)
    has_no_centre = isinstance(profile, Slab | Quadratic | Rotation)  # a tilt does the same
    if placement == "touching" and isinstance(profile, Ball) and demands.shape == (TWO, ONE):
        member = replace(member, centre=build.matrix([[profile.radius], [ZERO]]))
    elif placement == "moved" and anchor is not None:
        member = replace(member, centre=anchor)
    elif placement == "moved" or (placement == "shifted" and not has_no_centre):
        member = replace(member, centre=new("c", None, demands.shape))
    if placement != "plain" and demands.kind.family != "indicator":
        if not demands.kind.is_operator:
            member = replace(member, level=new("b"))
        if placement == "flattened":
            if not (isinstance(profile, Curve) and profile.slopes):
                raise UnfitError
            member = replace(member, tilt=profile.slopes[0])
        elif placement != "moved" or demands.kind.family == "lipschitz":
            member = replace(member, tilt=new("g", None, demands.shape))
    if demands.steepest is None:
        return member
    if profile.slopes is None:
        raise UnfitError
    lean = ZERO if member.tilt.is_zero else build.norm(member.tilt)
    bounds = (build.le(plus(each, lean), demands.steepest) for each in profile.slopes or [ZERO])
    return replace(member, conditions=(*member.conditions, *bounds))
