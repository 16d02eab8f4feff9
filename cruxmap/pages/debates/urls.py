from django.urls import path

from cruxmap.pages.debates import (
    claims,
    debates,
    home,
    links,
    merging,
    picker,
    positions,
    withdrawal,
)

urlpatterns = [
    path("", home.show, name="home"),
    path("example/load/", home.load_example, name="example-load"),
    path("example/remove/", home.remove_example, name="example-remove"),
    path("debates/new/", debates.new, name="debate-new"),
    path("debates/import/", debates.import_file, name="debate-import"),
    path("debates/<slug:slug>/", debates.show, name="debate"),
    path("debates/<slug:slug>/edit/", debates.edit, name="debate-edit"),
    path("debates/<slug:slug>/fetch/", debates.fetch_texts, name="debate-fetch"),
    path("debates/<slug:slug>/file/", debates.download, name="debate-file"),
    path("debates/<slug:slug>/papers/", positions.show_first, name="debate-papers"),
    path("positions/<int:id>/", positions.show, name="position"),
    path("positions/<int:id>/edit/", positions.edit, name="position-edit"),
    path("claims/new/", claims.new, name="claim-new"),
    path("claims/<int:id>/", claims.show, name="claim"),
    path("claims/<int:id>/edit/", claims.edit, name="claim-edit"),
    path("claims/<int:id>/merge/", merging.merge, name="claim-merge"),
    path("claims/<int:id>/unmerge/", merging.undo, name="claim-unmerge"),
    path("claims/similar/", picker.similar_claims, name="claim-similar"),
    path("links/<int:id>/", links.show, name="link"),
    path("links/<int:id>/edit/", links.edit, name="link-edit"),
    path("pickers/claims/", picker.claim_options, name="claim-picker"),
    path("pickers/papers/", picker.paper_options, name="paper-picker"),
    path("withdraw/<str:kind>/<int:id>/", withdrawal.withdraw, name="withdraw"),
    path("restore/<str:kind>/<int:id>/", withdrawal.restore, name="restore"),
]
