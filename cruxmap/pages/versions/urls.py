from django.urls import path

from cruxmap.pages.versions import merges, passages

urlpatterns = [
    path("review/duplicates/", merges.listing, name="merges"),
    path("review/duplicates/<int:pk>/", merges.show, name="merge"),
    path("review/passages/", passages.listing, name="passage-review"),
    path("review/passages/<int:pk>/", passages.settle, name="passage-settle"),
    path("paper/merge/<path:citekey>/", merges.pick, name="paper-merge"),
]
