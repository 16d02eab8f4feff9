from django.urls import path

from cruxmap.pages.jobs import views

urlpatterns = [
    path("jobs/", views.show, name="jobs"),
    path("jobs/retry/", views.retry, name="jobs-retry"),
    path("jobs/cancel/", views.cancel, name="jobs-cancel"),
    path("jobs/<int:pk>/retry/", views.retry, name="job-retry"),
    path("jobs/<int:pk>/cancel/", views.cancel, name="job-cancel"),
]
