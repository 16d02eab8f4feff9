from django.urls import path

from cruxmap.pages.library import adding, listing, paper, reader, search

# A citekey may hold slashes, so it always comes last.
urlpatterns = [
    path("add/", adding.add, name="add"),
    path("add/progress/", adding.poll, name="add-progress"),
    path("add/retry/", adding.retry, name="add-retry"),
    path("search/", search.search, name="search"),
    path("papers/", listing.papers, name="papers"),
    path("papers/export/", listing.download, name="export"),
    path("papers/<path:citekey>/", paper.show, name="paper"),
    path("read/<path:citekey>/", reader.read, name="read"),
    path("passages/<int:pk>/", reader.passage, name="passage"),
]
