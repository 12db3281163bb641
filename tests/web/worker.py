"""A worker in a process of its own, which a test can kill.

Its arguments are the site's name, the database's URL, and Nexus's URL, key and deployment. It
prints its own URL. It never gets a message that says "Hang" past `before_turn`.
"""

import sys
import threading

from tests.web.sites import build_site, set_up_django


def before_turn(request, turn):
    if turn.text == "Hang":
        threading.Event().wait()


name, database, nexus_url, api_key, deployment_id = sys.argv[1:]
set_up_django(database)
site = build_site(name, database)
with site.serving as url, site.connect(api_key, nexus_url) as client:
    site.install(site.routes(client, deployment_id, user=site.user, before_turn=before_turn))
    print(url, flush=True)
    sys.stdin.read()
