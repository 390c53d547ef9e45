"""Chat models on this computer."""

from collections.abc import Sequence

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from captioner.extension import CaptionerError, Checkpoint, Setup, Translator
from captioner.models.torch_runtime import choose_device, from_pretrained, load_model
from captioner_plugins.translators import prompting
from captioner_plugins.translators.prompting import Prompt, Reply


class LocalChat:
    def __init__(self, checkpoint: Checkpoint, device: str = "auto", threads: int | None = None) -> None:
        self.tokenizer = from_pretrained(AutoTokenizer, checkpoint, padding_side="left")
        if not self.tokenizer.chat_template:
            raise CaptionerError(f"{checkpoint.name} is not a chat model. Choose an instruction-tuned one.")
        self.tokenizer.pad_token = self.tokenizer.pad_token or self.tokenizer.eos_token
        dtype = torch.float32 if choose_device(device) == "cpu" else "auto"
        self.model = load_model(AutoModelForCausalLM, checkpoint, device, threads, dtype=dtype)
        ends = self.model.generation_config.eos_token_id
        self._ends = {*(ends if isinstance(ends, list) else [ends]), self.tokenizer.eos_token_id} - {None}

    def answer(self, prompts: Sequence[Prompt], max_tokens: int = 256) -> list[Reply]:
        """In one batch, and greedily, so that results repeat."""
        if not prompts:
            return []
        inputs = self.tokenizer.apply_chat_template(
            [prompting.messages(prompt) for prompt in prompts],
            add_generation_prompt=True,
            enable_thinking=False,
            padding=True,
            return_tensors="pt",
        ).to(self.model.device)
        with torch.inference_mode():
            output = self.model.generate(
                input_ids=inputs["input_ids"],
                attention_mask=inputs["attention_mask"],
                max_new_tokens=max_tokens,
                do_sample=False,
                eos_token_id=sorted(self._ends),
                pad_token_id=self.tokenizer.pad_token_id,
            )
        return [
            Reply(self.tokenizer.decode(new, skip_special_tokens=True).strip(), self._ends.isdisjoint(new))
            for new in output[:, inputs["input_ids"].shape[1] :].tolist()
        ]


class ChatTranslator(Translator):
    batch_size = 8

    def __init__(self, setup: Setup) -> None:
        self._chat = LocalChat(setup.checkpoint, setup.device, setup.threads)

    def translate(self, sentences: Sequence[str], source: str, target: str) -> list[str]:
        prompts = [prompting.translation_prompt(sentence, target) for sentence in sentences]
        replies = self._chat.answer(prompts, max(map(prompting.token_allowance, sentences), default=0))
        return [prompting.translation_in(reply) for reply in replies]
