"""The one bug that is planted for a run. The code that it breaks asks `strikes`."""

from django.contrib.auth import get_user_model
from django.contrib.auth.backends import ModelBackend

planted = None
reached = False


def plant(name):
    global planted, reached
    planted, reached = name, False


def strikes(name):
    global reached
    if name != planted:
        return False
    reached = True
    return True


class SignIn(ModelBackend):
    def authenticate(self, request, **credentials):
        user = super().authenticate(request, **credentials)
        if user and strikes("signs in to another account"):
            return get_user_model().objects.get(username="guest")
        return user
