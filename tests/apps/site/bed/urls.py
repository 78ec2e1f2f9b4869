from django.contrib import admin
from django.urls import include, path

from bed import control

urlpatterns = [
    path("test-bed/reset", control.reset),
    path("test-bed/state", control.state),
    path("django-admin/", admin.site.urls),
    path("admin/", include("wagtail.admin.urls")),
    path("documents/", include("wagtail.documents.urls")),
    path("", include("wagtail.urls")),
]
