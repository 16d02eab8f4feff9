"""Serializers for views/merges.py."""

from rest_framework import serializers

from cruxmap.api.serializers.base import ResponseSerializer
from cruxmap.api.serializers.requests import Citekey, RequestSerializer
from papers.models import Merge


class MergeSerializer(ResponseSerializer):
    kept = Citekey()
    absorbed = Citekey()
    state = serializers.CharField(help_text="proposed, merged or apart.")

    class Meta:
        model = Merge
        fields = ("id", "state", "kept", "absorbed", "reason", "created_at")


class NewMerge(RequestSerializer):
    kept = Citekey(help_text="The paper whose record and citekey stay.")
    absorbed = Citekey()


class Acceptance(RequestSerializer):
    keep = Citekey(required=False, help_text="Either paper of the pair. By default, `kept`.")
