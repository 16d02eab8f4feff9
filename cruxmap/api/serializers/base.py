"""The base class of the response serializers."""

from typing import Any

from rest_framework import serializers

TRACKED_FIELDS = ("uid", "version", "created_at", "withdrawn_at")


class ResponseSerializer(serializers.ModelSerializer[Any]):
    """A row in a response. Every field is always there, and the schema says so."""

    def get_fields(self) -> dict[str, Any]:
        fields = super().get_fields()
        for field in fields.values():
            field.read_only = True
        return fields
