"""WhisperLiveKit behind the live pipe: MODEL_FOLDER WARM_UP.wav VAC. Each line it prints holds all the text so far."""

import asyncio
import json
import logging
import os
import sys
from functools import lru_cache

os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_OFFLINE="1", OMP_NUM_THREADS=str(os.cpu_count()))
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # numpy's threads would spin on the cores that the model needs

from whisperlivekit.test_harness import TestHarness

PIPE, sys.stdout = sys.stdout, sys.stderr


@lru_cache(1)  # the same state comes twenty times a second
def say(**event):
    print(json.dumps(event), file=PIPE, flush=True)


async def main(folder, warm_up, vac):
    logging.disable(logging.WARNING)
    best = {"backend": "faster-whisper", "backend_policy": "localagreement", "asr_coalesce_min_s": 1.0}
    best["vac"] = vac == "True"
    async with TestHarness(model_size="base", model_dir=folder, lan="en", warmup_file=warm_up, **best) as harness:
        harness.on_update(lambda now: say(type="state", final=now.committed_text, partial=now.buffer_transcription))
        say(type="listening")
        while chunk := await asyncio.to_thread(os.read, 0, 16_000):
            await harness.feed_pcm(chunk, speed=0)
        last = await harness.finish(timeout=120)
        say(type="state", final=last.text, partial="")


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
