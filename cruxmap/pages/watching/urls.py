from django.urls import path

from cruxmap.pages.watching import views

urlpatterns = [
    path("watching/", views.show, name="watching"),
    path("watching/switch/", views.switch, name="watching-switch"),
    path("paper/newer-version/<path:citekey>/", views.fetch, name="paper-newer-version"),
]
