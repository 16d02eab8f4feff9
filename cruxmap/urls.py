from django.urls import include, path

urlpatterns = [
    path("api/", include("cruxmap.api.urls")),
    path("", include("cruxmap.pages.urls")),
]

handler500 = "cruxmap.ops.error_pages.server_error"
