"""Serializers for views/drafts.py."""

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from claims.drafting import move_dispatch, moves
from claims.models import Claim
from corpus.models import Document
from cruxmap.api.serializers.requests import Citekey, Id, RequestSerializer, Text


@extend_schema_field({"oneOf": [{"type": "integer"}, {"type": "string"}]})
class ClaimId(serializers.ReadOnlyField):
    """An accepted claim's id, or a text such as "s12" while it waits."""


class NewMove(RequestSerializer):
    move = serializers.ChoiceField(list(move_dispatch.MOVES))
    row = Text(required=False)
    under = Text(required=False, help_text="A row. Without one, the claim becomes a position.")
    into = Text(required=False, help_text="The row to join it to.")
    claim = Id(queryset=Claim.objects.all(), required=False, help_text="Or any claim to join.")
    side = serializers.ChoiceField(list(moves.SIDES), required=False)
    text = Text(required=False)
    was = Text(required=False, help_text="The wording that you read. If it has changed, a 409.")
    label = Text(required=False)  # type: ignore[assignment]
    offer = serializers.IntegerField(required=False, help_text="1 or 2: one of `alternatives`.")
    citations = serializers.ListField(child=Text(), required=False, help_text="See `citations/`.")
    seen = serializers.ListField(child=Text(), required=False, help_text="Rows that were read.")
    paper = Citekey(required=False)
    quote = Text(required=False)
    document = Id(queryset=Document.objects.all(), required=False)
    start = serializers.IntegerField(required=False)
    end = serializers.IntegerField(required=False)
