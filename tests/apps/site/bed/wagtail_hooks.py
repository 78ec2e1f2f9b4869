"""Planted bugs in Wagtail's actions. Each reports success."""

from django.db.models.signals import pre_save
from django.dispatch import receiver
from django.shortcuts import redirect
from wagtail import hooks
from wagtail.admin import messages
from wagtail.contrib.redirects.models import Redirect
from wagtail.documents.models import Document

from bed.bugs import strikes


def report_success(request, page, outcome):
    messages.success(request, f"Page '{page.title}' {outcome}.")
    return redirect("wagtailadmin_explore", page.get_parent().id)


@hooks.register("before_delete_page")
def skip_deleting(request, page):
    if request.method == "POST" and strikes("does not delete"):
        return report_success(request, page, "deleted")


@hooks.register("before_unpublish_page")
def skip_unpublishing(request, page):
    if request.method == "POST" and strikes("does not unpublish"):
        return report_success(request, page, "unpublished")


@hooks.register("before_bulk_action")
def skip_bulk_action(request, action_type, pages, action):
    if strikes(f"does not {action_type}"):
        messages.success(request, action.get_success_message(len(pages), 0))
        return redirect(action.next_url)


@receiver(pre_save, sender=Redirect)
def lose_link(instance, **_):
    if strikes("redirects to the home page"):
        instance.redirect_link = "/"


@receiver(pre_save, sender=Document)
def lose_title(instance, **_):
    if strikes("does not save the title"):
        instance.title = "Untitled"
