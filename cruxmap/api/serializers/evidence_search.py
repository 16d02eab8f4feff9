"""Serializers for views/evidence_search.py."""

from typing import Any

from rest_framework import serializers


class LabelledPassageSerializer(serializers.Serializer[Any]):
    suggestion = serializers.IntegerField(source="pk")
    paper = serializers.CharField(source="paper.citekey")
    quote = serializers.CharField()
    page = serializers.IntegerField(allow_null=True)
    score = serializers.FloatField()
    confident = serializers.BooleanField()
    reason = serializers.CharField()


class ClosePassageSerializer(serializers.Serializer[Any]):
    paper = serializers.CharField(source="chunk.paper.citekey")
    quote = serializers.CharField(source="text")
    page = serializers.IntegerField(source="chunk.page", allow_null=True)


class WeighingSerializer(serializers.Serializer[Any]):
    busy = serializers.BooleanField()
    done = serializers.IntegerField()
    total = serializers.IntegerField()
    trouble = serializers.CharField(help_text="Why a job failed or waits.")


class FoundEvidenceSerializer(serializers.Serializer[Any]):
    progress = WeighingSerializer()
    advice = serializers.CharField(help_text="How to turn labelling on. Empty if it is on.")
    rebuts = LabelledPassageSerializer(many=True)
    supports = LabelledPassageSerializer(many=True)
    neutral = ClosePassageSerializer(many=True)
    unlabelled = ClosePassageSerializer(many=True)
