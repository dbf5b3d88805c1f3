from django.urls import path

from lexicurate.admin import api as status_api
from lexicurate.admin import health, people
from lexicurate.admin import pages as status

pages = [
    path("health/", health.health, name="health"),
    path("people/erase/", people.erase, name="erase"),
    path("status/", status.overview, name="status"),
    path("status/jobs/", status.change_job, name="change-job"),
    path("status/models/", status.models, name="models"),
]
api = [
    path("erasures/", people.Erasures.as_view()),
    path("mentions/", people.Mentions.as_view()),
    path("status/", status_api.Status.as_view()),
    path("jobs/", status_api.Jobs.as_view()),
    path("jobs/<int:pk>/cancel/", status_api.Cancel.as_view()),
    path("jobs/<int:pk>/retry/", status_api.Retry.as_view()),
    path("models/", status_api.Models.as_view()),
]
