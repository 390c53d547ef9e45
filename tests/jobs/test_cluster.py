import json

import pytest

from captioner.corpus.manifest import read_manifest
from captioner.domain.errors import CaptionerError, UsageError
from captioner.domain.events import Notice
from captioner.jobs.cluster import check_scheduler, spread
from tests.support.cluster import LOCAL, double, kill_a_worker
from tests.support.speech import silence, speak, write_wav

distributed = pytest.importorskip("distributed")

TEXTS = ("The train leaves at noon.", "Please keep your ticket.", "It will be cold tomorrow.", "Bring me some tea.")


@pytest.mark.parametrize(
    "address", ["tcp://192.0.2.1:8786", "scheduler.invalid:8786", "127.0.0.1.invalid:1", "0.0.0.0:1"]
)
def test_a_scheduler_beyond_loopback_needs_tls(address):
    with pytest.raises(UsageError, match="needs TLS"):
        check_scheduler(address)


@pytest.mark.parametrize("address", ["127.0.0.1", "http://127.0.0.1:1", "tcp://127.0.0.1@x.invalid:1", "tcp://[:1"])
def test_a_malformed_address_is_refused(address):
    with pytest.raises(UsageError, match="not a scheduler's address"):
        check_scheduler(address)


def test_loopback_and_tls_addresses_are_accepted():
    given = ["localhost:1", "tcp://[::1]:1", "tls://scheduler.invalid:1"]

    assert list(map(check_scheduler, given)) == ["tcp://localhost:1", *given[1:]]


def test_results_notices_and_errors_come_back_in_order(events):
    with distributed.LocalCluster(n_workers=2, processes=False, protocol="tcp://", **LOCAL) as cluster:
        assert list(spread(double, range(3), cluster.scheduler_address)) == [0, 2, 4]
        with pytest.raises(TypeError):
            list(spread(double, [None], cluster.scheduler_address))

    assert [event.text for event in events if isinstance(event, Notice)] == ["heard 0", "heard 1", "heard 2"]


def test_a_tls_cluster_serves_only_those_with_its_certificate(tmp_path):
    import dask

    settings = {}
    for name, security in {
        "own": (own := distributed.Security.temporary()),
        "other": distributed.Security.temporary(),
    }.items():
        (tmp_path / name).write_text(security.tls_client_key + security.tls_client_cert)
        keys = ("ca-file", "client.cert", "client.key")
        settings[name] = {f"distributed.comm.tls.{key}": str(tmp_path / name) for key in keys}

    with distributed.LocalCluster(n_workers=1, processes=False, protocol="tls://", security=own, **LOCAL) as cluster:
        with dask.config.set(settings["own"]):
            assert list(spread(double, [4], cluster.scheduler_address)) == [8]
        with dask.config.set(settings["other"]), pytest.raises(CaptionerError, match="Cannot reach the scheduler"):
            list(spread(double, [4], cluster.scheduler_address))
        with pytest.raises(UsageError, match="TLS needs the cluster's certificates"):
            list(spread(double, [4], cluster.scheduler_address))


@pytest.mark.slow
@pytest.mark.parametrize("name", ["transcribe", "compare", "build"])
def test_outputs_equal_those_of_one_process_though_a_worker_is_killed_mid_job(cli, tmp_path, name):
    files = [write_wav(tmp_path / f"{at}.wav", speak(text), silence(0.5)) for at, text in enumerate(TEXTS)]
    rows = (f"{file.stem}\t{file.name}\t{text}" for file, text in zip(files, TEXTS, strict=True))
    (manifest := tmp_path / "m.tsv").write_text("\n".join(["id\taudio\ttranscript", *rows]))

    def run(*arguments):
        result = cli(*arguments, "--language", "en", "--threads", "1")
        assert result.status == 0, result.err
        return result.out

    def transcribe(folder, *more):
        folder.mkdir()
        run("transcribe", *files, "-o", folder, "--format", "srt,json", "--model", "whisper-tiny", *more)
        return {file.name: file.read_text() for file in folder.iterdir()}

    def compare(folder, *more):
        report = json.loads(run("compare", manifest, "--system", "whisper-tiny", "--json", "--fresh", *more))
        return report["systems"][0]["scores"]

    def build(folder, *more):
        run("corpus", "build", *files, "-o", folder, "--model", "whisper-tiny", *more)
        return (folder / "manifest.tsv").read_text(), [clip.audio.read_bytes() for clip in read_manifest(folder).clips]

    job = {"transcribe": transcribe, "compare": compare, "build": build}[name]
    alone = job(tmp_path / "alone")
    with distributed.LocalCluster(n_workers=2, **LOCAL) as cluster, cluster.get_client() as client:
        client.run(kill_a_worker, tmp_path / "killed", "2.wav")

        spread_out = job(tmp_path / "spread", "--scheduler", cluster.scheduler_address)

    assert (tmp_path / "killed").exists()
    assert spread_out == alone
    assert alone
