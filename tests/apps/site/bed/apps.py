from django.apps import AppConfig


class Bed(AppConfig):
    name = "bed"
    verbose_name = "Shop"
