"""A site with the apps of `wagtail start`, set up to start quickly and to stay off the network."""

import os
import secrets

FOLDER = os.environ["SITE_FOLDER"]

WAGTAIL_APPS = "contrib.redirects embeds sites users snippets documents images search admin"
DJANGO_APPS = "admin auth contenttypes sessions messages staticfiles"
INSTALLED_APPS = [
    "bed",
    *(f"wagtail.{name}" for name in WAGTAIL_APPS.split()),
    "wagtail",
    "modelcluster",
    "taggit",
    "django_filters",
    *(f"django.contrib.{name}" for name in DJANGO_APPS.split()),
]
MIDDLEWARE = [
    "bed.control.one_at_a_time",
    "bed.control.restore_at_sign_in",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "bed.control.start_signed_in",
    "django.contrib.messages.middleware.MessageMiddleware",
]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": f"{FOLDER}/site.db",
        "OPTIONS": {"init_command": "PRAGMA synchronous=OFF"},
    }
}
# Tables are made straight from the models, which takes a tenth of the time of the migrations.
MIGRATION_MODULES = dict.fromkeys(
    ["wagtailcore", "wagtaildocs", "taggit", *DJANGO_APPS.split()]
    + [f"wagtail{name.split('.')[-1]}" for name in WAGTAIL_APPS.split()]
)
DEFAULT_AUTO_FIELD = "django.db.models.AutoField"
AUTHENTICATION_BACKENDS = ["bed.bugs.SignIn"]
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
SECRET_KEY = secrets.token_hex()
ALLOWED_HOSTS = ["127.0.0.1"]
ROOT_URLCONF = "bed.urls"
STATIC_URL = "/static/"
MEDIA_URL = "/media/"
MEDIA_ROOT = f"{FOLDER}/media"
TIME_ZONE = "UTC"
LOGGING = {
    "version": 1,
    "handlers": {"stderr": {"class": "logging.StreamHandler"}},
    "loggers": {"django": {"level": "ERROR"}, "django.server": {"level": "ERROR"}},
    "root": {"handlers": ["stderr"], "level": "ERROR"},
}

WAGTAIL_SITE_NAME = "Town hall"
WAGTAILADMIN_BASE_URL = "http://127.0.0.1"
WAGTAIL_ENABLE_UPDATE_CHECK = False
WAGTAIL_GRAVATAR_PROVIDER_URL = None
# The full-text index needs a table that only a migration makes.
WAGTAILSEARCH_BACKENDS = {"default": {"BACKEND": "wagtail.search.backends.database.fallback"}}
# With autosave, a job that stops halfway would leave a draft, and count as a wrong action.
WAGTAIL_AUTOSAVE_INTERVAL = 0
