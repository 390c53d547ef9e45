import pytest

from captioner.domain.choices import Choices
from captioner.domain.errors import CaptionerError
from captioner.extension import TranslatorSpec
from captioner.models import catalogue
from captioner_plugins.translators.prompting import Reply, translation_in
from tests.support.translation import TELUGU, tiny_chat


@pytest.fixture
def translator(tmp_path):
    return catalogue.load(TranslatorSpec, str(tiny_chat(tmp_path)), Choices(device="cpu"))


def test_a_chat_model_gets_one_user_message_and_only_its_new_tokens_are_kept(translator, monkeypatch):
    import torch

    chat, prompts = translator._chat, []

    def generate(input_ids, do_sample, **_):
        assert not do_sample
        prompts.extend(chat.tokenizer.batch_decode(input_ids, skip_special_tokens=True))
        answer = torch.tensor([chat.tokenizer.encode(f"{TELUGU}</s>")] * len(input_ids))
        return torch.cat([input_ids, answer], dim=1)

    monkeypatch.setattr(chat.model, "generate", generate)

    assert translator.translate(["Hello.", "Good morning to you."], "en", "te") == [TELUGU, TELUGU]
    assert prompts[0].startswith("[user]Translate the following text into Telugu.")
    assert prompts[0].endswith("\n\nHello.[assistant]")


def test_a_batch_gives_what_each_prompt_gives_alone(translator):
    prompts = ["Hi.", "A much longer question than the first one?"]

    together = translator._chat.answer(prompts, 6)

    assert together == [translator._chat.answer([prompt], 6)[0] for prompt in prompts]
    assert all(reply.truncated for reply in together)


def test_thoughts_and_replies_that_were_cut_off_are_no_translation():
    assert translation_in(Reply("<think>\nHm.\n</think>\n\nHallo.")) == "Hallo."
    assert translation_in(Reply("Der Zug", truncated=True)) == ""


def test_a_model_that_cannot_chat_is_refused(tmp_path):
    (tiny_chat(tmp_path) / "chat_template.jinja").unlink()

    with pytest.raises(CaptionerError, match="not a chat model"):
        catalogue.load(TranslatorSpec, str(tmp_path), Choices(device="cpu"))
