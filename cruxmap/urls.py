from django.urls import include, path

urlpatterns = [
    path("api/v1/", include("cruxmap.api.urls")),
    path("", include("cruxmap.pages.urls")),
]
