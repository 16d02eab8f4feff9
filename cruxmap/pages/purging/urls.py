from django.urls import path

from cruxmap.pages.purging import views

urlpatterns = [path("paper/purge/<path:citekey>/", views.purge, name="paper-purge")]
