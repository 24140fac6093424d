"""Times `soclab import logs` on made-up events: python benchmarks/import_logs.py [COUNT]

The memory is the peak of all its processes together, as `ps` reports it.
"""

import gzip
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

START = 1_772_323_200
CALLS = {
    "GetObject": ("bucketName", "key", "Host"),
    "AssumeRole": ("roleArn", "roleSessionName"),
    "GetSecretValue": ("secretId", "versionStage"),
    **{f"Describe{n}": (f"filter{n}", f"name{n}") for n in range(20)},
}


def iso(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="milliseconds")


def cloudtrail(dice: random.Random, at: float, who: int) -> dict[str, Any]:
    call = dice.choice(list(CALLS))
    return {
        "eventVersion": "1.08",
        "userIdentity": {
            "type": "IAMUser",
            "arn": f"arn:aws:iam::111122223333:user/person{who}",
            "accountId": "111122223333",
            "accessKeyId": f"EXAMPLEKEY{who:06}",
            "userName": f"person{who}",
            "sessionContext": {"attributes": {"mfaAuthenticated": "true"}},
        },
        "eventTime": iso(int(at)),
        "eventSource": "s3.amazonaws.com",
        "eventName": call,
        "awsRegion": "eu-west-1",
        "sourceIPAddress": f"10.0.{who // 250}.{who % 250 + 1}",
        "userAgent": f"Boto3/1.{who % 40} Python/3.11 Linux/6.1 Botocore/1.{who % 40}",
        "requestParameters": {key: f"{key}-{dice.randrange(200)}" for key in CALLS[call]},
        "responseElements": None,
        "requestID": dice.randbytes(16).hex(),
        "eventID": dice.randbytes(16).hex(),
        "readOnly": True,
        "eventType": "AwsApiCall",
        "recipientAccountId": "111122223333",
        "tlsDetails": {"tlsVersion": "TLSv1.3", "cipherSuite": "TLS_AES_128_GCM_SHA256"},
    }


def sysmon(dice: random.Random, at: float, who: int) -> dict[str, Any]:
    image = f"C:\\Program Files\\Tools\\tool{dice.randrange(80)}.exe"
    return {
        "SourceName": "Microsoft-Windows-Sysmon",
        "Channel": "Microsoft-Windows-Sysmon/Operational",
        "Hostname": f"WS-{who}.acme.example",
        "TimeCreated": iso(at),
        "EventID": 1,
        "ProcessGuid": dice.randbytes(16).hex(),
        "ProcessId": str(dice.randrange(20_000)),
        "Image": image,
        "CommandLine": f'"{image}" C:\\Users\\person{who}\\file{dice.randrange(10**6)}.txt',
        "CurrentDirectory": f"C:\\Users\\person{who}\\",
        "User": f"ACME\\person{who}",
        "LogonId": hex(who * 7919),
        "IntegrityLevel": "Medium",
        "Hashes": f"SHA256={dice.randbytes(32).hex()}",
        "ParentImage": "C:\\Windows\\explorer.exe",
        "ParentCommandLine": "C:\\Windows\\Explorer.EXE",
    }


def zeek(dice: random.Random, at: float, who: int) -> dict[str, Any]:
    return {
        "ts": round(at, 6),
        "uid": f"C{dice.randbytes(8).hex()}",
        "id.orig_h": f"10.0.{who // 250}.{who % 250 + 1}",
        "id.orig_p": dice.randrange(49152, 65535),
        "id.resp_h": f"198.18.{dice.randrange(80)}.{dice.randrange(1, 250)}",
        "id.resp_p": 443,
        "proto": "tcp",
        "service": "ssl",
        "duration": round(dice.random(), 6),
        "orig_bytes": dice.randrange(10**4),
        "resp_bytes": dice.randrange(10**6),
        "conn_state": "SF",
        "history": "ShADadFf",
        "orig_pkts": dice.randrange(100),
        "resp_pkts": dice.randrange(900),
    }


def make(folder: Path, count: int) -> None:
    """A third each of CloudTrail, Sysmon and Zeek, in gzipped files that overlap in time."""
    dice = random.Random(1)
    folder.mkdir()
    for number, first in enumerate(range(0, count, size := -(-count // 30))):
        event = (cloudtrail, sysmon, zeek)[number % 3]
        times = sorted(START + dice.random() * 86_400 for _ in range(min(size, count - first)))
        records = (json.dumps(event(dice, at, dice.randrange(800))) for at in times)
        text = "\n".join(records) if number % 3 else f'{{"Records":[{",".join(records)}]}}'
        (folder / f"{number}.json.gz").write_bytes(gzip.compress(text.encode(), 1))


def megabytes(pid: int) -> float:
    """What a process and its children hold at this moment."""
    lines = subprocess.check_output(["ps", "-A", "-o", "pid=,ppid=,rss="], text=True).splitlines()
    rows = [list(map(int, line.split())) for line in lines]
    return sum(size for own, parent, size in rows if pid in (own, parent)) / 2**10


def measure(folder: Path, count: int) -> str:
    make(folder / "logs", count)
    command = [sys.executable, "-m", "pytest_soclab", "import", "logs", "logs", "--world", "big"]
    began, peak = time.perf_counter(), 0.0
    with (folder / "output").open("w") as output:
        child = subprocess.Popen(command, cwd=folder, stdout=output, stderr=output)
        while not (ended := os.wait4(child.pid, os.WNOHANG))[0]:
            peak = max(peak, megabytes(child.pid))
            time.sleep(0.5)
    seconds, (_, status, usage) = time.perf_counter() - began, ended
    if status:
        sys.exit((folder / "output").read_text())
    processor = usage.ru_utime + usage.ru_stime
    return f"{count:,} events imported: {seconds:.0f} s, {processor:.0f} s of CPU, {peak:.0f} MB"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print(measure(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else 1_000_000))
