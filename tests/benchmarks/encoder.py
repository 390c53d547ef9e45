"""Parakeet's encoder alone, beside the same encoder in ONNX Runtime with dynamic int8."""

import os
import shutil
import time

from captioner.domain.choices import Choices
from captioner.extension import RecogniserSpec
from captioner.models import catalogue
from captioner.pipeline.stretches import cut_at_pauses, speech_in
from captioner_plugins.parakeet.recogniser import features
from tests.benchmarks.peers import CACHE

# Parakeet apps quantise every layer. Leaving the convolutions in floats is quicker on some processors.
VARIANTS = {"all": None, "matmul": ["MatMul"]}


def onnx_encoders():
    paths = {name: CACHE / f"parakeet-encoder-{name}.onnx" for name in VARIANTS}
    if not all(path.exists() for path in paths.values()):
        import torch
        from onnxruntime.quantization import QuantType, quantize_dynamic
        from transformers import ParakeetForTDT

        class Encoder(torch.nn.Module):
            def __init__(self):
                super().__init__()
                model = ParakeetForTDT.from_pretrained(catalogue.resolve(RecogniserSpec, "parakeet").checkpoint.folder)
                self.encoder, self.projector = model.encoder, model.encoder_projector

            def forward(self, mels):
                return self.projector(self.encoder(mels).last_hidden_state)

        (folder := CACHE / "export").mkdir(exist_ok=True)
        axes = {"input_names": ["mels"], "dynamic_axes": {"mels": {1: "time"}}}
        torch.onnx.export(Encoder().eval(), torch.zeros(1, 200, 128), str(folder / "float.onnx"), dynamo=False, **axes)
        for name, kinds in VARIANTS.items():
            kind = QuantType.QInt8 if kinds else QuantType.QUInt8
            quantize_dynamic(folder / "float.onnx", paths[name], op_types_to_quantize=kinds, weight_type=kind)
        shutil.rmtree(folder)
    return paths


def encoder_seconds(audio):
    """Ours, and the quicker peer's. Each gets the very clips that Captioner cuts, in turn."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = os.cpu_count()
    options.add_session_config_entry("session.force_spinning_stop", "1")  # or it would slow the next in turn
    parakeet = catalogue.load(RecogniserSpec, "parakeet", Choices())
    runners = [parakeet._networks["encoder"]]
    for path in onnx_encoders().values():
        session = onnxruntime.InferenceSession(path, options)
        runners.append(lambda mels, session=session: session.run(None, {"mels": mels[None]}))
    longest = parakeet.window_ms("en")
    clips = [features(each.audio, 128) for each in cut_at_pauses(speech_in([audio]), longest * 2 // 5, longest)]
    totals = [0.0] * len(runners)
    for turn, mels in enumerate([clips[0], *clips]):
        for at, run in enumerate(runners):
            start = time.perf_counter()
            run(mels)
            totals[at] += (time.perf_counter() - start) * (turn > 0)
    return totals[0], min(totals[1:])
