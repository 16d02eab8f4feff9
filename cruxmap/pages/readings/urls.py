from django.urls import path

from cruxmap.pages.readings import definitions

urlpatterns = [
    path("debates/<slug:slug>/definitions/", definitions.of_debate, name="debate-definitions"),
    path("definitions/<int:id>/", definitions.show, name="definition"),
    path("claims/<int:id>/senses/", definitions.name_sense, name="claim-senses"),
    path("claims/<int:id>/senses/new/", definitions.new_for_claim, name="claim-sense-new"),
]
