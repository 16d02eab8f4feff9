from django.urls import path

from cruxmap.pages.suggestions import queue

urlpatterns = [
    path("review/suggestions/", queue.show, name="suggestions"),
]
