from django.urls import path

from cruxmap.pages.views import purge

urlpatterns = [path("paper/purge/<path:citekey>/", purge.purge, name="paper-purge")]
