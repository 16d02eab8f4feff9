from django.urls import path

from cruxmap.accounts.permissions import for_editors
from cruxmap.pages.views.comparison import definitions, essays, evidence_table

urlpatterns = [
    path("debates/<slug:slug>/evidence/", evidence_table.show, name="debate-evidence"),
    path("debates/<slug:slug>/readings/", essays.both_ways, name="debate-readings"),
    path("debates/<slug:slug>/compare/", essays.compare, name="debate-compare"),
    path("debates/<slug:slug>/definitions/", definitions.of_debate, name="debate-definitions"),
    path("definitions/<int:id>/", definitions.show, name="definition"),
    path("claims/<int:id>/senses/", definitions.name_sense, name="claim-senses"),
    path(
        "claims/<int:id>/senses/new/",
        for_editors(definitions.new_for_claim),
        name="claim-sense-new",
    ),
]
