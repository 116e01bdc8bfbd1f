"""The processes of a server that has several."""

import faulthandler
import logging
import os
import signal
from multiprocessing import parent_process
from multiprocessing.process import BaseProcess
from socket import socket
from threading import Thread

from uvicorn import Config
from uvicorn.supervisors.multiprocess import Multiprocess, Process

SECONDS_STUCK = 60

_log = logging.getLogger("llxr")


def run_workers(config: Config, listener: socket) -> None:
    """Returns when the server has been told to stop, and its workers have ended."""
    os.environ["PYTHONSAFEPATH"] = "1"  # The working directory may have an `app` too.
    config.callback_notify, config.timeout_notify = _put_off_watchdog, 1
    _Supervisor(config, sockets=[listener]).run()


def end_with_supervisor() -> None:
    """Each worker calls this, since an orphan would keep the port."""
    if parent := parent_process():
        Thread(target=_end_with, args=[parent], daemon=True).start()


def _end_with(parent: BaseProcess) -> None:
    parent.join()
    os.kill(os.getpid(), signal.SIGTERM)


async def _put_off_watchdog() -> None:
    """A worker whose event loop stops calling this prints its threads' stacks, and exits."""
    faulthandler.dump_traceback_later(SECONDS_STUCK, exit=True)


class _Supervisor(Multiprocess):
    def keep_subprocess_alive(self) -> None:
        """Replaces only workers that have ended. uvicorn would also kill one that starts slowly."""
        for place, worker in enumerate(self.processes):
            if worker.exitcode is not None and not self.should_exit.is_set():
                _log.warning(
                    "replacing worker %s: %s", worker.pid, _cause_of_death(worker.exitcode)
                )
                worker.kill()  # This closes its pipes.
                self.processes[place] = Process(self.config, self.sockets)
                self.processes[place].start()

    def handle_hup(self) -> None:
        """Closing the terminal stops the server, as it does a single process."""
        self.handle_term()


def _cause_of_death(status: int) -> str:
    if status < 0:
        return f"it died of {signal.Signals(-status).name}"
    return f"it exited with status {status}"
