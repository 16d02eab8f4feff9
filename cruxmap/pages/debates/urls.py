from django.urls import path

from cruxmap.pages.debates import picker

urlpatterns = [
    path("claims/picker/", picker.claim_options, name="claim-picker"),
    path("pickers/papers/", picker.paper_options, name="paper-picker"),
]
