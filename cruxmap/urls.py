from django.urls import include, path

urlpatterns = [
    path("api/", include("cruxmap.api.urls")),
    path("", include("cruxmap.pages.urls")),
]

handler500 = "cruxmap.hosting.failing.server_error"
