"""A transformers script at its quickest, greedy and in batches of like length: MODEL_FOLDER OUT.json LINES.txt"""

import json
import sys
from pathlib import Path

from transformers import AutoModelForSeq2SeqLM, AutoTokenizer


def main(folder, output, source):
    tokenizer, model = AutoTokenizer.from_pretrained(folder), AutoModelForSeq2SeqLM.from_pretrained(folder)
    lines = Path(source).read_text(encoding="utf-8").splitlines()
    ordered, found = sorted(lines, key=len), {}
    for at in range(0, len(ordered), 32):
        batch = ordered[at : at + 32]
        prompts = [f"translate English to German: {line}" for line in batch]
        tokens = model.generate(**tokenizer(prompts, padding=True, return_tensors="pt"), max_new_tokens=200)
        found |= zip(batch, tokenizer.batch_decode(tokens, skip_special_tokens=True), strict=True)
    Path(output).write_text(json.dumps([found[line] for line in lines]), encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
