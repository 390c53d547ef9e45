"""Telugu speech through the whole pipeline, with small models in the places of the paper's."""

import io
import json
import zipfile

import pytest
import regex

from captioner.domain.languages import foreign_letters, in_wrong_script
from captioner.extension import Recogniser, RecogniserSpec, Recognition, hookimpl
from captioner.models import hub
from captioner.subtitles.reading import read_subtitles
from captioner_plugins.indictrans2.indicwhisper import URL_VARIABLE
from tests.support.service import MockService
from tests.support.speech import silence, speak, write_wav
from tests.support.translation import TELUGU, Scripted, offer, tiny_seamless


@pytest.fixture
def talk(tmp_path):
    return write_wav(tmp_path / "talk.wav", silence(0.3), speak(TELUGU, "te"), silence(0.3))


def assert_sound_telugu(text):
    assert regex.search(r"\p{Telugu}", text)
    assert not in_wrong_script(text, "te")
    assert not regex.search(r"\ufffd|(?<!\S)\p{M}", text)


class ShortOfTokens(Recogniser):
    """Reaches its limit, in the middle of a word, on anything over four seconds."""

    @hookimpl
    def captioner_recognisers(self):
        yield RecogniserSpec(name="short", load=lambda setup: self)

    def recognise(self, clips, request):
        whole, cut = Recognition(text="రైలు వచ్చింది."), Recognition(text="ప్రయా", truncated=True)
        return [cut if len(clip) > 4 * 16_000 else whole for clip in clips]


def test_a_sentence_cut_at_the_token_limit_never_reaches_the_translator(add_plugin, cli, talk):
    translator = offer(add_plugin, Scripted(lambda _: "The train came."))
    add_plugin(ShortOfTokens())

    done = cli("transcribe", talk, "--model", "short+scripted", "--language", "te", "--translate-to", "en")

    assert (done.status, translator.asked) == (0, ["రైలు వచ్చింది."])
    assert " ".join(cue.text for cue in read_subtitles(talk.with_suffix(".srt")).cues).count("train") >= 2


def test_a_long_telugu_translation_is_laid_out_with_no_broken_cluster(add_plugin, cli, tmp_path):
    offer(add_plugin, Scripted(lambda _: f"{TELUGU} {TELUGU} \ufffd"))
    (source := tmp_path / "a.srt").write_text(
        "1\n00:00:01,000 --> 00:00:04,000\nPlease keep\n\n2\n00:00:04,100 --> 00:00:08,000\nyour ticket.\n"
    )

    cli("translate", source, "--language", "en", "--translate-to", "te", "--translator", "scripted")

    lines = [line for cue in read_subtitles(tmp_path / "a.te.srt").cues for line in cue.lines]
    assert " ".join(lines) == f"{TELUGU} {TELUGU}"
    for line in lines:
        assert_sound_telugu(line)


@pytest.mark.slow
def test_seamless_writes_its_translation_as_the_text(cli, talk, tmp_path):
    folder = tiny_seamless(tmp_path / "seamless")
    tokens = json.loads((folder / "tokenizer.json").read_bytes())["model"]["vocab"]
    config = json.loads((path := folder / "generation_config.json").read_bytes())
    others = [
        at for at in range(len(tokens) + 4) if at not in map(tokens.get, "aeiou")
    ]  # or it writes no Latin letters
    path.write_text(json.dumps(config | {"suppress_tokens": others}))

    done = cli("transcribe", talk, "--model", folder, "--language", "te", "--translate-to", "en", "--format", "json")

    segments = json.loads(talk.with_suffix(".json").read_bytes())["segments"]
    assert (done.status, bool(segments)) == (0, True)
    assert not any("translation" in segment for segment in segments)


def old_style_archive():
    """whisper-tiny as IndicWhisper is published: nested, pickled, and from before generation configs."""
    import torch
    from safetensors.torch import load_file

    source = hub.fetch("openai/whisper-tiny").folder
    torch.save(load_file(source / "model.safetensors"), weights := io.BytesIO())
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as opened:
        opened.writestr("telugu_models/whisper-te/pytorch_model.bin", weights.getvalue())
        for name in ("config.json", "vocab.json", "merges.txt", "added_tokens.json", "preprocessor_config.json"):
            opened.write(source / name, f"telugu_models/whisper-te/{name}")
    return archive.getvalue()


@pytest.mark.slow
def test_the_default_for_telugu_loads_from_its_archive(add_plugin, cli, talk, tmp_path, monkeypatch):
    translator = offer(add_plugin, Scripted(lambda _: "The train came."))
    monkeypatch.setenv("CAPTIONER_CACHE", str(tmp_path / "cache"))

    with MockService((200, old_style_archive())) as server:
        monkeypatch.setenv(URL_VARIABLE, server.url)
        done = cli("transcribe", talk, "--language", "te", "--translate-to", "en", "--translator", "scripted")

    assert done.status == 0, done.err
    assert "Downloading indicwhisper" in done.err
    heard = " ".join(translator.asked)  # the stand-in's words are nonsense, but may not be broken or of another script
    assert "\ufffd" not in heard
    assert all(letter.isascii() for letter in foreign_letters("te").findall(heard))
