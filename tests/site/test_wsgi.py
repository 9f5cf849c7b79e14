import subprocess
import sys

from tests.support.server import clean_environment

# In a process of its own, because importing the WSGI module changes how every connection is closed.
SCRIPT = """
import gc, threading
import lineage_site.wsgi
from django.db import connection

def query():
    connection.ensure_connection()
    opened.append(connection.connection)
    print(opened[0].closed)

gc.disable()
opened = []
thread = threading.Thread(target=query)
thread.start()
thread.join()
print(opened[0].closed)
"""


def test_a_connection_closes_when_its_thread_ends(database_url):
    environment = clean_environment(DATABASE_URL=database_url)
    output = subprocess.check_output([sys.executable, "-c", SCRIPT], env=environment, text=True)
    assert output.split() == ["False", "True"]
