from django.urls import path

from lexicurate.housekeeping import api as endpoints
from lexicurate.housekeeping import pages as views

pages = [
    path("datasets/<str:name>/rename/", views.rename, name="rename-dataset"),
    path("datasets/<str:name>/put-away/", views.put_away, name="put-away"),
    path("datasets/<str:name>/bring-back/", views.bring_back, name="bring-back"),
]
api = [
    path("datasets/<str:name>/rename/", endpoints.Rename.as_view()),
    path("datasets/<str:name>/put-away/", endpoints.PutAway.as_view()),
    path("datasets/<str:name>/bring-back/", endpoints.BringBack.as_view()),
]
