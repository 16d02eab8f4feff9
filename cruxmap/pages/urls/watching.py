from django.urls import path

from cruxmap.pages.views import watching

urlpatterns = [
    path("watching/", watching.show, name="watching"),
    path("watching/switch/", watching.switch, name="watching-switch"),
    path("paper/newer-version/<path:citekey>/", watching.fetch, name="paper-newer-version"),
]
