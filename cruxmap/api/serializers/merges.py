"""Serializers for views/merges.py."""

from rest_framework import serializers

from cruxmap.api.serializers.base import Shown
from cruxmap.api.serializers.requests import Body, Citekey
from papers.models import Merge


class MergeSerializer(Shown):
    kept = Citekey()
    absorbed = Citekey()
    state = serializers.CharField(help_text="proposed, merged or apart.")

    class Meta:
        model = Merge
        fields = ("id", "state", "kept", "absorbed", "reason", "created_at")


class NewMerge(Body):
    kept = Citekey(help_text="The paper whose record and citekey stay.")
    absorbed = Citekey()


class Acceptance(Body):
    keep = Citekey(required=False, help_text="Either paper of the pair. By default, `kept`.")
