"""The OpenAPI description. Its parameters come from the same fields that check a request's."""

from typing import Any

from django import forms
from drf_spectacular import openapi
from drf_spectacular.authentication import TokenScheme
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter

from cruxmap.api import csv_output, query_params

_FAILURE = {
    "description": "Messages under the name of each input at fault, or else one under `detail`.",
    "content": {"application/json": {"schema": {"type": "object", "additionalProperties": {}}}},
}


class Token(TokenScheme):  # type: ignore[no-untyped-call]
    target_class = "cruxmap.api.authentication.TokenAuthentication"
    priority = 1


class AutoSchema(openapi.AutoSchema):
    def get_override_parameters(self) -> list[Any]:
        view: Any = self.view
        return [_parameter(name, field) for name, field in view.accepted_parameters().items()]

    def get_operation(self, *args: Any, **kwargs: Any) -> Any:
        operation = super().get_operation(*args, **kwargs)
        if operation:
            operation["responses"]["4XX"] = _FAILURE
            view: Any = self.view
            if view.accepted_parameters().get("format") is query_params.FORMAT["format"]:
                content = operation["responses"]["200"]["content"]
                content[csv_output.MEDIA_TYPE] = {"schema": {"type": "string"}}
        return operation


def _parameter(name: str, field: forms.Field) -> OpenApiParameter:
    kind, choices = OpenApiTypes.STR, None
    if isinstance(field, forms.ModelChoiceField):
        kind = OpenApiTypes.STR if field.to_field_name == "slug" else OpenApiTypes.INT
    elif isinstance(field, forms.ChoiceField):
        choices = [str(value) for value, _ in field.choices if value]  # type: ignore[union-attr,misc]
    elif isinstance(field, forms.IntegerField):
        kind = OpenApiTypes.INT
    elif isinstance(field, forms.UUIDField):
        kind = OpenApiTypes.UUID
    return OpenApiParameter(name, kind, enum=choices, description=str(field.help_text))
