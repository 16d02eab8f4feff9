from django.urls import path

from cruxmap.pages.views import jobs

urlpatterns = [
    path("jobs/", jobs.show, name="jobs"),
    path("jobs/retry/", jobs.retry, name="jobs-retry"),
    path("jobs/cancel/", jobs.cancel, name="jobs-cancel"),
    path("jobs/<int:pk>/retry/", jobs.retry, name="job-retry"),
    path("jobs/<int:pk>/cancel/", jobs.cancel, name="job-cancel"),
]
