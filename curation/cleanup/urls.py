from django.urls import path

from curation.cleanup import api as endpoints
from curation.cleanup import pages as views

pages = [path("datasets/<str:name>/cleanup/", views.review, name="cleanup")]
api = [path("datasets/<str:name>/cleanup/", endpoints.Cleanup.as_view())]
