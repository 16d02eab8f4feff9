"""Serializers for views/maps.py."""

from typing import Any

from rest_framework import serializers

from cruxmap.api.serializers.claims import ClaimSerializer
from cruxmap.api.serializers.debates import DebateSerializer
from cruxmap.api.serializers.links import LinkSerializer
from cruxmap.api.serializers.papers import PaperSerializer
from cruxmap.api.serializers.positions import PositionSerializer


class MapSerializer(serializers.Serializer[Any]):
    claims = ClaimSerializer(many=True)
    links = LinkSerializer(many=True)
    positions = PositionSerializer(many=True)
    papers = PaperSerializer(many=True)
    debates = DebateSerializer(many=True)
