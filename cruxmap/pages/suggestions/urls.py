from django.urls import path

from cruxmap.accounts.access import for_editors
from cruxmap.pages.suggestions import checks, evidence, queue

urlpatterns = [
    path("checks/<path:citekey>/", checks.show, name="checks"),
    path("claims/<int:pk>/evidence/", evidence.show, name="claim-evidence"),
    path("claims/<int:pk>/evidence/progress/", evidence.poll, name="claim-evidence-progress"),
    path("review/suggestions/", for_editors(queue.show), name="suggestions"),
    path("review/suggestions/<int:pk>/", queue.decide, name="suggestion-decide"),
]
