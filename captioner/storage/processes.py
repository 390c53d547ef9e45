"""Tells whether the process that left something behind is still running."""


def process_mark(pid: int | None = None) -> str:
    """A name for a process, by default this one, that a later process with the same id will not share."""
    import psutil

    process = psutil.Process(pid)
    # Linux counts the start from the boot time, which moves when the clock is set.
    return f"{process.pid}-{round(process.create_time() - (psutil.boot_time() if psutil.LINUX else 0))}"


def is_running(mark: str) -> bool:
    import psutil

    try:
        pid = int(mark.partition("-")[0])
        return process_mark(pid) == mark and bool(psutil.Process(pid).status() != psutil.STATUS_ZOMBIE)
    except (ValueError, psutil.Error):
        return False
