"""Serializers for views/factcheck.py."""

from typing import Any

from rest_framework import serializers

from cruxmap.api.serializers.requests import Citekey


class ExcerptSerializer(serializers.Serializer[Any]):
    text = serializers.CharField()
    start = serializers.IntegerField()
    end = serializers.IntegerField()
    page = serializers.IntegerField(allow_null=True)


class DifferenceSerializer(serializers.Serializer[Any]):
    written = serializers.CharField(help_text="A number or name in the sentence.")
    given = serializers.CharField(help_text="What a close passage has in its place.")


class CheckSerializer(serializers.Serializer[Any]):
    sentence = ExcerptSerializer()
    cites = serializers.BooleanField(help_text="False if it only goes on to discuss the paper.")
    flags = DifferenceSerializer(many=True)
    passages = ExcerptSerializer(many=True)


class DiscussedSerializer(serializers.Serializer[Any]):
    paper = serializers.CharField(source="paper.citekey")
    abstract_only = serializers.BooleanField(help_text="If so, offsets are in the abstract.")
    flagged = serializers.IntegerField(help_text="How many sentences have flags.")
    checks = CheckSerializer(many=True)


class SkippedSerializer(serializers.Serializer[Any]):
    without_text = serializers.ListField(child=Citekey())
    undiscussed = serializers.ListField(child=Citekey())
    unidentified = serializers.IntegerField()
