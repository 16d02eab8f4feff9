"""Jobs: the reading, looking up and fetching that go on in the background."""

from typing import Any

import django_filters as filters
from django.conf import settings
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response

from corpus.ingest import progress
from cruxcore.errors import Conflict
from cruxcore.jobs.models import Job
from cruxmap.accounts.job_permissions import ADMINS_ONLY, may_steer
from cruxmap.api import query_params
from cruxmap.api.serializers.jobs import JobSerializer, RetriedSerializer
from cruxmap.api.serializers.requests import RequestSerializer
from cruxmap.api.views.base import Readable


class _Filters(filters.FilterSet):  # type: ignore[misc]
    state = query_params.choice("state", Job.State.values)
    kind = query_params.choice("kind", settings.JOBS)


class Jobs(Readable):
    """Background work. `message` says what a job is doing, why it waits or why it failed."""

    queryset = Job.objects.all()
    serializer_class = JobSerializer
    filters = _Filters

    @extend_schema(request=None, responses={202: RetriedSerializer})
    @action(detail=False, methods=["post"])
    def retry(self, request: Request) -> Response:
        """Run every waiting and failed job now, whatever its back-off."""
        RequestSerializer.read(request)
        return Response({"queued": progress.retry()}, 202)

    @extend_schema(request=None, responses={202: JobSerializer}, operation_id="jobs_retry_one")
    @action(detail=True, methods=["post"], url_path="retry")
    def retry_one(self, request: Request, **_: Any) -> Response:
        """Run a waiting, failed or cancelled job now. 409 if it is running or done."""
        RequestSerializer.read(request)
        job = self._steered()
        if not progress.revive(Job.objects.filter(pk=job.pk)):
            raise Conflict(f"This job is {job.state}, so there is nothing to retry.")
        return self.shown(job, 202)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def cancel(self, request: Request, **_: Any) -> Response:
        """Stop a job until it is retried or asked for again. 409 if it is done."""
        RequestSerializer.read(request)
        job = self._steered()
        progress.cancel(self.actor, Job.objects.filter(pk=job.pk))
        if self.get_object().state != Job.State.CANCELLED:
            raise Conflict("This job is done, so there is nothing to cancel.")
        return self.shown(job)

    def _steered(self) -> Job:
        job: Job = self.get_object()
        if not may_steer(self.request.user, job):
            raise PermissionDenied(ADMINS_ONLY)
        return job
