"""The site as a WSGI application, with all that is slow to load already loaded."""

import gc
import os
from importlib import import_module

from django.core.wsgi import get_wsgi_application
from django.db import connection
from django.shortcuts import resolve_url
from django.template.loader import get_template

from lexicurate.cli import collect_less_often

collect_less_often()
os.environ["DJANGO_SETTINGS_MODULE"] = "lexicurate.settings"
application = get_wsgi_application()

import_module("curation.database").ensure_database()
connection.close()  # a server may fork next

# Otherwise the first page, and the first request that queues a job, would wait for these.
resolve_url("home")
get_template("base.html")
import_module("curation.tasks").app.amqp.flush_routes()
gc.freeze()  # all that is loaded stays, so no collection need go through it
