from django.urls import path

from cruxmap.accounts.permissions import for_editors
from cruxmap.pages.views.map import answers, page

urlpatterns = [
    path("debates/<slug:slug>/map/", page.show, name="debate-map"),
    path("debates/<slug:slug>/map/outline/", page.show, {"outline": True}, name="debate-outline"),
    path("debates/<slug:slug>/map/matches/", page.matches, name="debate-map-matches"),
    path("debates/<slug:slug>/map.svg", page.download, name="debate-map-svg"),
    path("links/<int:id>/answer/", for_editors(answers.answer), name="link-answer"),
]
