"""serve.py FOLDER: serves Wagtail and Django's admin on loopback, and prints the port."""

import os
import sys

import django
from django.contrib.staticfiles.handlers import StaticFilesHandler
from django.core.servers.basehttp import ThreadedWSGIServer, WSGIRequestHandler
from django.core.wsgi import get_wsgi_application

os.environ["SITE_FOLDER"] = sys.argv[1]
os.environ["DJANGO_SETTINGS_MODULE"] = "bed.settings"
django.setup()

# Models can be imported only after the set-up.
from bed import database

database.create()
server = ThreadedWSGIServer(("127.0.0.1", 0), WSGIRequestHandler)
server.set_app(StaticFilesHandler(get_wsgi_application()))
print(f"port {server.server_port}", flush=True)
server.serve_forever()
