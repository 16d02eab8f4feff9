"""The base class of the response serializers."""

from typing import Any

from rest_framework import serializers


class Shown(serializers.ModelSerializer[Any]):
    """A record in a reply. Every field is always there, and the schema says so."""

    def get_fields(self) -> dict[str, Any]:
        fields = super().get_fields()
        for field in fields.values():
            field.read_only = True
        return fields
