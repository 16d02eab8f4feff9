"""Whether the stored statuses are what the rules give for the links."""

from collections.abc import Iterator, Sequence

from claims.models import Claim, Link
from claims.reasoning.status import evaluate
from claims.services import status_updates
from cruxmap.maintenance.verify.problem import Problem

_REMEDY = "Withdraw {} and restore it, which evaluates it again."
_OF_A_LINK = ("in_force", "live", "firm", "defeated")
_OF_A_CLAIM = ("status", "live", "firm")


def problems() -> Iterator[Problem]:
    # Not by the stored `in_force`, which is one of the things to check.
    arrows = Link.objects.exclude(status_updates.OUT_OF_FORCE).arrows()
    in_force, fresh = {arrow.id for arrow in arrows}, evaluate(arrows)
    for pk, *stored in Claim.objects.values_list("pk", *_OF_A_CLAIM).iterator():
        if unlike := _unlike(_OF_A_CLAIM, stored, [fresh.status(pk).value, *fresh.claim(pk)]):
            yield Problem("statuses", f"Claim {pk} has {unlike}.", _REMEDY.format("a link to it"))
    for pk, *stored in Link.objects.values_list("pk", *_OF_A_LINK).iterator():
        due = [pk in in_force, *fresh.link(pk), pk in fresh.defeated]
        if unlike := _unlike(_OF_A_LINK, stored, due):
            yield Problem("statuses", f"Link {pk} has {unlike}.", _REMEDY.format("the link"))


def _unlike(names: tuple[str, ...], stored: Sequence[object], due: Sequence[object]) -> str:
    return ", and ".join(
        f"{name} {has} where the links give {should}"
        for name, has, should in zip(names, stored, due, strict=True)
        if has != should
    )
