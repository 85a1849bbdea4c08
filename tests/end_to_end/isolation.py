"""Runs a command as it would run on a machine that does not have the checkout."""

import shlex
import shutil
import subprocess
from functools import cache

from driver import BUILD, ROOT


def run(*command, cwd=None, status=0):
    result = subprocess.run(
        list(map(str, command)), cwd=cwd, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=1200
    )
    assert result.returncode == status, result.stdout
    return result.stdout


@cache
def can_hide():
    command = ["unshare", "--map-root-user", "--mount", "mount", "-t", "tmpfs", "none", ROOT]
    return shutil.which("unshare") and subprocess.run(command, capture_output=True).returncode == 0


def outside(*command, cwd, hide=(), status=0):
    """Runs with the checkout, its build tree and `hide` covered by empty folders, where the system allows it."""
    if not can_hide():
        return run(*command, cwd=cwd, status=status)
    # Inner folders come first, while they can still be reached.
    folders = sorted({ROOT, BUILD, *hide}, reverse=True)
    mounts = "".join(f"mount -t tmpfs none {shlex.quote(str(folder))} && " for folder in folders)
    shell = ["sh", "-c", mounts + 'exec "$@"', "sh"]
    return run("unshare", "--map-root-user", "--mount", *shell, *command, cwd=cwd, status=status)
