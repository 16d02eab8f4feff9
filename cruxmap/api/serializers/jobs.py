"""Serializers for views/jobs.py."""

from typing import Any

from rest_framework import serializers

from cruxcore.jobs.models import Job
from cruxmap.api.serializers.base import ResponseSerializer


class JobSerializer(ResponseSerializer):
    class Meta:
        model = Job
        fields = ("id", "kind", "label", "state", "message", "queued_at", "due_at")


class RetriedSerializer(serializers.Serializer[Any]):
    queued = serializers.IntegerField()
