"""Serializers for views/llm_drafts.py."""

from typing import Any

from rest_framework import serializers

from cruxmap.api.serializers.jobs import JobSerializer


class ModelDraftSerializer(serializers.Serializer[Any]):
    job = JobSerializer()
    pieces = serializers.IntegerField()
    pieces_done = serializers.IntegerField()
    claims = serializers.IntegerField()
    links = serializers.IntegerField()
    misquoted = serializers.IntegerField(help_text="Claims whose quote is not in the text.")
    faulty = serializers.IntegerField(help_text="Other claims and links that were dropped.")
    cut_off = serializers.IntegerField(help_text="Pieces whose reply was cut off.")
    unreadable = serializers.IntegerField(help_text="Pieces whose reply could not be read.")
