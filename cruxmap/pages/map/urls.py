from django.urls import path

from cruxmap.accounts.access import for_editors
from cruxmap.pages.map import answers, views

urlpatterns = [
    path("debates/<slug:slug>/map/", views.show, name="debate-map"),
    path("debates/<slug:slug>/map/outline/", views.show, {"outline": True}, name="debate-outline"),
    path("debates/<slug:slug>/map/matches/", views.matches, name="debate-map-matches"),
    path("debates/<slug:slug>/map.svg", views.download, name="debate-map-svg"),
    path("links/<int:id>/answer/", for_editors(answers.answer), name="link-answer"),
]
