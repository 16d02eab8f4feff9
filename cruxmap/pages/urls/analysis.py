from django.urls import path

from cruxmap.pages.views.analysis import cruxes, weak_spots, what_if

urlpatterns = [
    path("debates/<slug:slug>/cruxes/", cruxes.show, name="debate-cruxes"),
    path("debates/<slug:slug>/cruxes/first/", cruxes.show_first, name="debate-leading-crux"),
    path("debates/<slug:slug>/weak-spots/", weak_spots.show, name="debate-weak-spots"),
    path("debates/<slug:slug>/what-if/", what_if.show, name="debate-what-if"),
]
