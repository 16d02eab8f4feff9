from django.urls import include, path

urlpatterns = [
    path("", include("cruxmap.pages.watching.urls")),
    path("", include("cruxmap.pages.purging.urls")),
    path("", include("cruxmap.pages.jobs.urls")),
    path("", include("cruxmap.pages.people.urls")),
    path("", include("cruxmap.pages.map.urls")),
    path("", include("cruxmap.pages.drafts.urls")),
    path("", include("cruxmap.pages.debates.urls")),
    path("", include("cruxmap.pages.readings.urls")),
    path("", include("cruxmap.pages.reasons.urls")),
    path("", include("cruxmap.pages.record.urls")),
    path("", include("cruxmap.pages.versions.urls")),
    path("", include("cruxmap.pages.suggestions.urls")),
    path("", include("cruxmap.pages.library.urls")),
    path("", include("cruxmap.pages.citations.urls")),
    path("", include("cruxmap.pages.publishing.urls")),
]
