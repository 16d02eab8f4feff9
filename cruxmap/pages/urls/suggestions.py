from django.urls import path

from cruxmap.accounts.permissions import for_editors
from cruxmap.pages.views.suggestions import evidence_search, factcheck, queue

urlpatterns = [
    path("checks/<path:citekey>/", factcheck.show, name="checks"),
    path("claims/<int:pk>/evidence/", evidence_search.show, name="claim-evidence"),
    path(
        "claims/<int:pk>/evidence/progress/", evidence_search.poll, name="claim-evidence-progress"
    ),
    path("review/suggestions/", for_editors(queue.show), name="suggestions"),
    path("review/suggestions/<int:pk>/", queue.decide, name="suggestion-decide"),
]
