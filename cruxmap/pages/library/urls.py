from django.urls import path

from cruxmap.pages.library import adding, editing, listing, paper, reader, search, tagging

# A citekey may hold slashes, so it always comes last.
urlpatterns = [
    path("add/", adding.add, name="add"),
    path("add/progress/", adding.poll, name="add-progress"),
    path("add/retry/", adding.retry, name="add-retry"),
    path("search/", search.search, name="search"),
    path("papers/", listing.papers, name="papers"),
    path("papers/export/", listing.download, name="export"),
    path("papers/<path:citekey>/", paper.show, name="paper"),
    path("paper/edit/<path:citekey>/", editing.edit, name="paper-edit"),
    path("paper/fetch/<path:citekey>/", editing.fetch, name="paper-fetch"),
    path("paper/withdraw/<path:citekey>/", editing.withdraw, name="paper-withdraw"),
    path("paper/restore/<path:citekey>/", editing.restore, name="paper-restore"),
    path("paper/tag/<path:citekey>/", tagging.tag, name="passage-tag"),
    path("paper/untag/<path:citekey>/", tagging.undo, name="passage-untag"),
    path("read/<path:citekey>/", reader.read, name="read"),
    path("passages/<int:pk>/", reader.passage, name="passage"),
    path("documents/<int:pk>/file/", paper.original, name="document-file"),
]
