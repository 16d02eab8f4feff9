"""How an export says what it left out as private, and how it is asked to include that."""

from django import forms
from drf_spectacular.utils import OpenApiParameter

from cruxmap.api import query_params

INCLUDE_PRIVATE: dict[str, forms.Field] = {
    "include_private": query_params.flag("Also private drafts, and what belongs to other debates.")
}
LEFT_OUT = OpenApiParameter(
    "Cruxmap-Left-Out",
    location=OpenApiParameter.HEADER,
    response=[200],
    description="What was left out as private, as a JSON list of sentences.",
)
