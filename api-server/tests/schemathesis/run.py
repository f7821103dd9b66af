"""Runs schemathesis on a server of its own: python run.py TURNWISE EMPTY_DATABASE_URL SEED EXAMPLES"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import requests

import outside

HERE = Path(__file__).resolve().parent
NEVER_SUCCEED = {
    # They are WebSockets.
    "GET /api/flows/{id}/live",
    "GET /api/flows/{id}/conversations/socket",
    # It is for a team of one, and reviews need more.
    "POST /api/flows/{id}/publish",
    # It takes no bearer token.
    "POST /api/account/sso",
}


def operations(origin: str) -> set[str]:
    paths = requests.get(f"{origin}/api/openapi.json").json()["paths"]
    return {f"{method.upper()} {path}" for path, methods in paths.items() for method in methods}


def passes(origin: str, token: str, seed: str, examples: str, folder: Path) -> bool:
    successes = folder / "successes"
    successes.touch()
    settings = {"ORIGIN": origin, "TOKEN": token, "SEED": seed, "SUCCESSES": str(successes), "NO_PROXY": "127.0.0.1"}
    settings |= {"PYTHONPATH": str(HERE), "PYTHONDONTWRITEBYTECODE": "1", "COLUMNS": "160"}
    command = [str(Path(sys.executable).with_name("schemathesis")), "--config-file", str(HERE / "schemathesis.toml")]
    command += ["run", f"{origin}/api/openapi.json", "--seed", seed, "--max-examples", examples]
    outcome = subprocess.run(command, cwd=folder, env=os.environ | settings)
    # A route that only ever refuses has had its answer compared with nothing.
    untried = operations(origin) - set(successes.read_text().splitlines()) - NEVER_SUCCEED
    for operation in sorted(untried):
        print(f"{operation} never succeeded: give it what it needs in things.py")
    return outcome.returncode == 0 and not untried


def main(binary: str, database: str, seed: str, examples: str) -> bool:
    settings = {"TURNWISE_DATABASE": database}
    # The stored-data fixture has every kind of edit and deed.
    backup = max((HERE.parent / "stored").glob("*/backup.gz"))
    subprocess.run([binary, "restore", backup], env=settings, check=True)
    token = subprocess.check_output([binary, "token"], env=settings, text=True).strip()
    command = [binary, "serve", "--no-open", "--port", "0", "--log-level", "error", *outside.start()]
    command += ["--rate-limit", "0", "--heavy-rate-limit", "0", "--stranger-rate-limit", "0"]
    with subprocess.Popen(command, env=settings, stdout=subprocess.PIPE, text=True) as server:
        try:
            origin = next(line for line in server.stdout or [] if "://" in line).strip().split("/api/")[0]
            with tempfile.TemporaryDirectory() as folder:
                return passes(origin, token, seed, examples, Path(folder))
        finally:
            server.terminate()


if __name__ == "__main__":
    sys.exit(0 if main(*sys.argv[1:]) else 1)
