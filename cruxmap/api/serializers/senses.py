"""Fields about the senses that claims name. Each reads them once, however long the list."""

from functools import cached_property
from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from claims.models import Claim, Link
from claims.queries import senses
from claims.reasoning.senses import Senses


class _FromSenses(serializers.Field[Any, Any, Any, Any]):
    def __init__(self, help_text: str) -> None:
        super().__init__(source="*", read_only=True, help_text=help_text)

    @cached_property
    def named(self) -> Senses:
        return senses.named()


@extend_schema_field({"type": "array", "items": {"type": "integer"}})
class SensesUsed(_FromSenses):
    def to_representation(self, value: Claim) -> list[int]:
        return self.named.of(value.pk)


@extend_schema_field(bool)
class PossiblyVerbal(_FromSenses):
    def to_representation(self, value: Link) -> bool:
        return bool(self.named.crossed(value.kind, value.source_claim_id, value.target_claim_id))
