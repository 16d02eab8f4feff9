"""Serializers for views/bibliography.py."""

from typing import Any

from rest_framework import serializers

from cruxmap.api.serializers.requests import RequestSerializer


class CitationStyle(RequestSerializer):
    def get_fields(self) -> dict[str, Any]:
        # As an attribute, this name would hide the serializer's own `style`.
        return {"style": serializers.FileField(help_text="A .csl file.")}
