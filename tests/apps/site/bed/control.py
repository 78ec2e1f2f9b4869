"""What the test bed asks of the site between runs."""

import json
import threading

from django.contrib.auth.models import User
from django.http import JsonResponse
from django.views.decorators.csrf import csrf_exempt

from bed import bugs, database

signed_in = False
tables_to_restore = None
tables_at_sign_ins = []


@csrf_exempt
def reset(request):
    global signed_in, tables_to_restore
    wanted = json.loads(request.body)
    bugs.plant(None)
    database.load(wanted["tables"])
    bugs.plant(wanted.get("bug"))
    signed_in = wanted["signedIn"]
    tables_to_restore = wanted["tables"] if wanted.get("againAtSignIn") else None
    tables_at_sign_ins.clear()
    return JsonResponse({})


def state(request):
    return JsonResponse(
        {"tables": database.read(), "atSignIns": tables_at_sign_ins, "bugReached": bugs.reached}
    )


def one_at_a_time(get_response):
    """The state is never read or reset in the middle of a request."""
    lock = threading.Lock()

    def middleware(request):
        with lock:
            return get_response(request)

    return middleware


def restore_at_sign_in(get_response):
    """Lets one run of a whole suite start each case from the same records."""

    def middleware(request):
        if tables_to_restore and request.method == "POST" and request.path.endswith("/login/"):
            tables_at_sign_ins.append(database.read())
            database.load(tables_to_restore)
        return get_response(request)

    return middleware


def start_signed_in(get_response):
    """Spares the sign-in to the jobs that are about something else."""

    def middleware(request):
        if signed_in and not request.path.startswith("/test-bed/"):
            request.user = User.objects.get(username="ana")
        return get_response(request)

    return middleware
