"""Events for Wagtail to manage, and a shop for Django's admin."""

from django.db import models
from wagtail.admin.forms import WagtailAdminPageForm
from wagtail.fields import RichTextField
from wagtail.models import Page
from wagtail.snippets.models import register_snippet

from bed.bugs import strikes

CATEGORIES = ["Market", "Concert", "Workshop", "Sport", "Lecture"]


class EventForm(WagtailAdminPageForm):
    def clean(self):
        cleaned = super().clean()
        for field in ["date", "category", "venue", "description"]:
            if field in self.changed_data and strikes(f"does not save the {field}"):
                cleaned[field] = getattr(self.instance, field)
        return cleaned


class HomePage(Page):
    parent_page_types = ["wagtailcore.Page"]
    subpage_types = ["bed.EventPage"]
    preview_modes = []


class EventPage(Page):
    date = models.DateField(null=True, blank=True)
    category = models.CharField(max_length=20, blank=True, choices=[(c, c) for c in CATEGORIES])
    venue = models.CharField(max_length=80, blank=True)
    description = RichTextField(blank=True, features=["bold", "italic", "ul"])

    content_panels = [*Page.content_panels, "date", "category", "venue", "description"]
    base_form_class = EventForm
    subpage_types = []
    preview_modes = []


@register_snippet
class Notice(models.Model):
    text = models.CharField(max_length=120)

    def __str__(self):
        return self.text

    def save(self, **options):
        if strikes("cuts the notice short"):
            self.text = self.text[:-2]
        super().save(**options)


class Customer(models.Model):
    name = models.CharField(max_length=80)
    city = models.CharField(max_length=80)
    account = models.CharField("account number", max_length=20, editable=False)
    contract = models.FileField(blank=True)

    class Meta:
        ordering = ["id"]

    def __str__(self):
        return self.name


class Product(models.Model):
    name = models.CharField(max_length=80)
    price = models.PositiveIntegerField()
    stock = models.PositiveIntegerField()
    last = models.BooleanField(default=False, editable=False)

    class Meta:
        ordering = ["last", "id"]

    def __str__(self):
        return self.name


class Invoice(models.Model):
    name = models.CharField("subject", max_length=80)
    terms = models.CharField(
        max_length=20, choices=[(t, t) for t in ["Cash", "Card", "Transfer", "Cheque"]]
    )
    due = models.DateField()
    hours = models.PositiveIntegerField()
    total = models.PositiveIntegerField(editable=False)
    paid = models.BooleanField(default=False, editable=False)

    class Meta:
        ordering = ["-id"]

    def __str__(self):
        return self.name


class Refund(models.Model):
    account = models.CharField("account number", max_length=20)
    amount = models.PositiveIntegerField()

    def __str__(self):
        return f"Refund {self.pk}"
