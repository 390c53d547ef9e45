"""Translation beside its peers, as whole commands: python -m tests.benchmarks.translation DATA [speech|text]

DATA holds translation-speech/ and telugu-english-text/.
"""

import sys
import tempfile
from pathlib import Path

from sacrebleu.metrics import CHRF

from captioner.corpus.manifest import read_manifest
from captioner.domain.cues import Cue, Subtitles
from captioner.models import hub
from captioner.subtitles.reading import read_transcript
from captioner.subtitles.writing import write_subtitles
from tests.benchmarks import peers

DATA = Path(__file__).parents[3] / "shared" / "data"


def chrf(texts, references):
    return CHRF(word_order=2).corpus_score(texts, [references]).score


def show(name, run, references):
    print(
        f"  {name:<34}{run.seconds:7.1f} s{run.peak_mb:7.0f} MB   chrF++ {chrf(run.texts, references):.1f}", flush=True
    )


def speech(data):
    clips = read_manifest(data / "translation-speech" / "manifest.tsv").clips
    media, references = [clip.audio for clip in clips], [clip.translation for clip in clips]
    options = ("--model", "whisper-small", "--translate-to", "en")
    peers.captioner(media[:1], *options)  # downloads and prepares the models
    peers.faster_whisper("small", "default", media[:1], "translate")
    print(f"Whisper small, {len(media)} clips into English, languages detected")
    show("Captioner", ours := peers.captioner(media, *options), references)
    show("faster-whisper default", theirs := peers.faster_whisper("small", "default", media, "translate"), references)
    gap = chrf(ours.texts, references) - chrf(theirs.texts, references)
    print(f"  {theirs.seconds / ours.seconds:.2f} times the speed (aim: 2), chrF++ {gap:+.1f} (aim: -1.5 or better)")


def our_text(lines, target, *options):
    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder, "in.srt"), Path(folder, "out.srt")
        cues = tuple(Cue(at * 10_000, at * 10_000 + 5000, line) for at, line in enumerate(lines))
        write_subtitles(source, Subtitles(cues))
        given = ("--language", "en", "--translate-to", target, "--translator", "t5-small", *options)
        cost = peers.timed(peers.TOOLS / "captioner", "translate", source, "-o", output, *given)
        return peers.Run(*cost, [segment.text for segment in read_transcript(output).segments])


def text(data):
    english = data / "telugu-english-text" / "en.txt"
    lines = english.read_text(encoding="utf-8").splitlines()
    our_text(lines[:1], "de")
    model = hub.fetch("google-t5/t5-small").folder
    theirs = peers.peer(sys.executable, "peer_t5.py", [model], [english])
    print(f"t5-small, {len(lines)} sentences into German; chrF++ is the likeness to the script's output")
    show("transformers script", theirs, theirs.texts)
    show("Captioner", ours := our_text(lines, "de"), theirs.texts)
    print(f"  {theirs.seconds / ours.seconds:.2f} times the speed (aim: 2)")


def main(arguments):
    parts = [part for part in (speech, text) if part.__name__ in arguments] or [speech, text]
    data = next((Path(argument) for argument in arguments if argument not in ("speech", "text")), DATA)
    for part in parts:
        part(data)


if __name__ == "__main__":
    main(sys.argv[1:])
