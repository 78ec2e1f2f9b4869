"""What the test bed asks of the site between runs."""

import json
import threading

from django.contrib.auth.models import User
from django.http import JsonResponse
from django.views.decorators.csrf import csrf_exempt

from bed import bugs, database

signed_in = False


@csrf_exempt
def reset(request):
    global signed_in
    wanted = json.loads(request.body)
    bugs.plant(None)
    database.load(wanted["tables"])
    bugs.plant(wanted.get("bug"))
    signed_in = wanted["signedIn"]
    return JsonResponse({})


def state(request):
    return JsonResponse({"tables": database.read(), "bugReached": bugs.reached})


def one_at_a_time(get_response):
    """The state is never read or reset in the middle of a request."""
    lock = threading.Lock()

    def middleware(request):
        with lock:
            return get_response(request)

    return middleware


def start_signed_in(get_response):
    """Spares the sign-in to the jobs that are about something else."""

    def middleware(request):
        if signed_in and not request.path.startswith("/test-bed/"):
            request.user = User.objects.get(username="ana")
        return get_response(request)

    return middleware
