"""Base classes and fields for request bodies. They check types; the services check meaning."""

from collections.abc import Mapping
from io import BytesIO
from typing import IO, Any

from django.core.exceptions import RequestDataTooBig
from django.utils.text import get_text_list
from drf_spectacular.utils import extend_schema_field
from rest_framework import parsers, serializers
from rest_framework.exceptions import ParseError, ValidationError
from rest_framework.request import Request

from claims.models import Debate
from cruxcore import limits
from cruxcore.errors import Invalid
from papers.models import Paper
from papers.services import library


class JSONParser(parsers.JSONParser):
    def parse(self, stream: IO[Any], media_type: Any = None, parser_context: Any = None) -> Any:
        body = stream.read(limits.JSON_BODY + 1)
        if len(body) > limits.JSON_BODY:
            raise RequestDataTooBig
        # Parsed, a value can take thirty times the room that it is written in.
        skeleton = limits.json_skeleton(body.decode("latin-1"))
        if skeleton.count(",") >= limits.JSON_BODY_VALUES:
            raise ParseError(f"The JSON has more than {limits.JSON_BODY_VALUES:,} values.")
        if limits.json_is_too_deep(skeleton):
            raise ParseError(f"The JSON is {limits.too_deep()}.")
        # JSON is UTF-8, whatever charset the header names.
        return super().parse(BytesIO(body))


class RequestSerializer(serializers.Serializer[Any]):
    """Refuses a field that it does not know, so that a misspelt one is never dropped in silence."""

    @classmethod
    def read(cls, request: Request) -> dict[str, Any]:
        try:
            data = request.data
        except RequestDataTooBig:
            most = limits.JSON_BODY // limits.MB
            raise ParseError(f"The body is larger than {most} MB. Send a text as a file.") from None
        if not isinstance(data, Mapping):
            raise ParseError("The body must be a JSON object.")
        body = cls(data=data, partial=request.method == "PATCH")
        if unknown := [name for name in data if name not in body.fields]:
            message = f"This field cannot be set here. Fields: {', '.join(body.fields) or 'none'}."
            raise ValidationError({name: [message] for name in unknown})
        body.is_valid(raise_exception=True)
        return dict(body.validated_data)


class PatchSerializer(RequestSerializer):
    version = serializers.IntegerField(
        min_value=1, help_text="The version that you read. If it has changed since, you get a 409."
    )


class Text(serializers.CharField):
    def to_internal_value(self, data: Any) -> str:
        if not isinstance(data, str):
            self.fail("invalid")
        return super().to_internal_value(data)


def optional_text(**options: Any) -> Text:
    return Text(required=False, allow_blank=True, **options)


@extend_schema_field(int)
class Id(serializers.PrimaryKeyRelatedField[Any]):
    default_error_messages = {"does_not_exist": "The library has no such record: {pk_value}."}

    def to_internal_value(self, data: Any) -> Any:
        return super().to_internal_value(serializers.IntegerField().run_validation(data))


@extend_schema_field(str)
class Slug(serializers.SlugRelatedField[Any]):
    default_error_messages = {"does_not_exist": "The library has no debate {value}."}

    def __init__(self, **options: Any) -> None:
        super().__init__(slug_field="slug", **options)

    def to_internal_value(self, data: Any) -> Any:
        return super().to_internal_value(Text().run_validation(data))


class MadeIn(Slug):
    def __init__(self) -> None:
        super().__init__(
            queryset=Debate.objects.active(),
            required=False,
            allow_null=True,
            help_text="The debate that it is made in. While that is private, so is this.",
        )


@extend_schema_field(str)
class Citekey(serializers.Field[Paper, Any, str, Any]):
    def to_internal_value(self, data: Any) -> Paper:
        paper = library.by_citekey(Text().run_validation(data))
        if not paper:
            raise ValidationError(f"The library has no paper with the citekey {data}.")
        return paper

    def to_representation(self, value: Paper) -> str:
        return value.citekey


def one_of(values: Mapping[str, Any], *names: str) -> Any:
    """The value of whichever of these fields was given."""
    given = [values[name] for name in names if values.get(name)]
    if len(given) != 1:
        raise Invalid(f"Give exactly one of {get_text_list(list(names), 'and')}.", names[0])
    return given[0]
