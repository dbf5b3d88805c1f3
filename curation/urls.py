from django.contrib.auth.views import LogoutView
from django.urls import path

from curation.api import datasets as api_datasets
from curation.api.catalogue import Catalogue, Fetch, WordNetSenses
from curation.api.errands import OneErrand
from curation.api.people import Link, People, Reset, Tokens
from curation.pages import datasets, errands, new_secrets, people, preview, rows, signing_in, uploads

pages = [
    path("sign-in/", signing_in.SignIn.as_view(), name="sign-in"),
    path("sign-in/<str:secret>/", signing_in.follow_link, name="sign-in-link"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("account/", people.account, name="account"),
    path("account/token/", people.new_token, name="new-token"),
    path("secret/<str:key>/", new_secrets.show, name="secret"),
    path("people/", people.everyone, name="people"),
    path("people/<int:pk>/", people.person, name="person"),
    path("import/", uploads.upload, name="import"),
    path("import/<int:pk>/", preview.preview, name="import-preview"),
    path("import/catalogue/", uploads.public_datasets, name="catalogue"),
    path("errands/<int:pk>/", errands.errand, name="errand"),
    path("datasets/", datasets.datasets, name="datasets"),
    path("datasets/<str:name>/", datasets.dataset, name="dataset"),
    path("datasets/<str:name>/history/", datasets.history, name="history"),
    path("datasets/<str:name>/diff/", datasets.diff, name="diff"),
    path("datasets/<str:name>/revert/", datasets.revert, name="revert"),
    path("datasets/<str:name>/export/", datasets.export, name="export"),
    path("datasets/<str:name>/wordnet/", uploads.wordnet, name="import-wordnet"),
    path("datasets/<str:name>/rows/<str:table>/new/", rows.edit, name="add-row"),
    path("datasets/<str:name>/rows/<str:table>/<int:uid>/", rows.edit, name="edit-row"),
]
api = [
    path("users/", People.as_view()),
    path("users/<str:name>/token/", Tokens.as_view()),
    path("users/<str:name>/link/", Link.as_view()),
    path("users/<str:name>/reset/", Reset.as_view()),
    path("catalogue/", Catalogue.as_view()),
    path("catalogue/<str:name>/", Fetch.as_view()),
    path("errands/<int:pk>/", OneErrand.as_view()),
    path("datasets/", api_datasets.Datasets.as_view()),
    path("datasets/<str:name>/", api_datasets.Summary.as_view()),
    path("datasets/<str:name>/revisions/", api_datasets.History.as_view()),
    path("datasets/<str:name>/diff/", api_datasets.Changes.as_view()),
    path("datasets/<str:name>/revert/", api_datasets.Revert.as_view()),
    path("datasets/<str:name>/export/", api_datasets.Export.as_view()),
    path("datasets/<str:name>/wordnet/", WordNetSenses.as_view()),
    path("datasets/<str:name>/rows/<str:table>/", api_datasets.Rows.as_view()),
    path("datasets/<str:name>/rows/<str:table>/<int:uid>/", api_datasets.Row.as_view()),
]
