from django.urls import path

from cruxmap.pages.map import views

urlpatterns = [path("debates/<slug:slug>/map/", views.debate_map, name="debate-map")]
