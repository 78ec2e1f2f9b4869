"""Fills the database with a run's records, and reads back all that a job could change."""

import functools
import json
import shutil
import sqlite3

from django.conf import settings
from django.contrib.auth.models import Group, User
from django.contrib.sessions.models import Session
from django.core.management import call_command
from django.db import connection, transaction
from django.db.models import F
from django.utils.html import strip_tags
from wagtail.contrib.redirects.models import Redirect
from wagtail.documents.models import Document
from wagtail.models import Collection, Locale, Page, Site

from bed.models import Customer, EventPage, HomePage, Invoice, Notice, Product, Refund

PLAIN_TABLES = {"notices": Notice, "products": Product, "invoices": Invoice, "refunds": Refund}
empty = sqlite3.connect(":memory:", check_same_thread=False)


def create():
    call_command("migrate", run_syncdb=True, verbosity=0)
    Locale.objects.create(language_code="en")
    Collection.add_root(name="Root")
    root = Page.add_root(title="Root", slug="root")
    home = root.add_child(instance=HomePage(title="Events", slug="events"))
    Site.objects.create(hostname="127.0.0.1", root_page=home, is_default_site=True)
    connection.connection.backup(empty)


def load(tables):
    shutil.rmtree(settings.MEDIA_ROOT, ignore_errors=True)
    connection.ensure_connection()
    filled(json.dumps(tables)).backup(connection.connection)


@functools.lru_cache(maxsize=8)
def filled(tables_json):
    """A copy of the database with these records. Most runs start from the same ones."""
    empty.backup(connection.connection)
    with transaction.atomic():
        for table, records in json.loads(tables_json).items():
            for record in records:
                insert(table, record)
    copy = sqlite3.connect(":memory:", check_same_thread=False)
    connection.connection.backup(copy)
    return copy


def insert(table, record):
    if table == "users":
        User.objects.create_superuser(record["name"], password=record["password"], id=record["id"])
    elif table == "events":
        insert_event(**record)
    else:
        {**PLAIN_TABLES, "customers": Customer}[table].objects.create(**record)


def insert_event(id, name, **fields):
    # Wagtail takes a page that has an id for one that is saved already.
    with connection.cursor() as cursor:
        cursor.execute("UPDATE sqlite_sequence SET seq=%s WHERE name='wagtailcore_page'", [id - 1])
    page = HomePage.objects.get().add_child(instance=EventPage(title=name, **fields))
    page.save_revision(changed=not page.live)


def content_of(file):
    return file.read().decode() if file else ""


def read_event(page):
    draft = page.get_latest_revision_as_object()
    return {
        "id": page.id,
        "name": draft.title,
        "date": draft.date,
        "category": draft.category,
        "venue": draft.venue,
        "description": strip_tags(draft.description),
        "live": page.live,
        "locked": page.locked,
        "published_venue": page.venue if page.live else None,
    }


def read():
    signed_in = [session.get_decoded().get("_auth_user_id") for session in Session.objects.all()]
    user_fields = ["id", "password", "email", "is_active", "is_staff", "is_superuser"]
    return {
        **{table: list(model.objects.values()) for table, model in PLAIN_TABLES.items()},
        "sessions": list(User.objects.filter(id__in=signed_in).values("id", name=F("username"))),
        "users": list(User.objects.values(*user_fields, name=F("username"))),
        "groups": list(Group.objects.values("id", "name")),
        "homes": list(HomePage.objects.values("id", "title", "live", "has_unpublished_changes")),
        "events": [read_event(page) for page in EventPage.objects.all()],
        "redirects": list(Redirect.objects.values("id", "old_path", "redirect_link")),
        "documents": [
            {"id": each.id, "name": each.title, "content": content_of(each.file)}
            for each in Document.objects.all()
        ],
        "customers": [
            {
                "id": each.id,
                "name": each.name,
                "city": each.city,
                "account": each.account,
                "contract": content_of(each.contract),
            }
            for each in Customer.objects.all()
        ],
    }
