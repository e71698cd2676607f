"""Work for a pool's processes, which have to be able to import it."""

import os
import struct
import time
from multiprocessing.connection import Connection
from unittest.mock import patch

from rulechart.events.errors import InputError
from rulechart.events.files import write_file


def work(batch):
    """A batch is what to do, and a file that marks that it has been done."""
    what, mark = batch
    if what == "refuse":
        raise InputError("no good", "a.txt", 3)
    if what == "die":
        os._exit(1)
    if what == "stall writing":
        with patch("os.replace", lambda *_: time.sleep(600)):
            write_file(mark, "half")
    if what in ("die sending", "stall sending") and not mark.exists():

        def send_a_part(pipe, data):
            os.write(pipe.fileno(), struct.pack("!i", 10**6) + b"part")
            mark.write_text(str(os.getpid()))
            if what == "stall sending":
                time.sleep(600)
            os._exit(1)

        Connection.send_bytes = send_a_part
    return what
