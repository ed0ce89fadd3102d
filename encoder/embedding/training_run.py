"""One training run in a folder: progress, a checkpoint to resume from, and the finished model."""

import json
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from statistics import fmean

import onnx
import safetensors
import safetensors.torch
import torch
from torch import Tensor

from encoder.array_files import write_whole
from encoder.embedding.corpus import read_corpus
from encoder.embedding.embedder import MODEL_FORMAT
from encoder.embedding.letters import LONGEST
from encoder.embedding.model import WordEncoder
from encoder.embedding.training import Plan, Training
from encoder.errors import InputError
from encoder.exporting import to_onnx
from encoder.text.words import ALPHABET

CHECKPOINT_FORMAT = 1
_STEPS_A_CHECKPOINT = 1000

Tensors = dict[str, Tensor]


def train(data: Path, out: Path, plan: Plan, report: Callable[[str], None]) -> Path:
    """Returns the model's file. Its weights are those of the checkpoint that linked the most held-out pairs."""
    torch.set_num_threads(1)  # the matrices are too small to share out, and sums would vary with the threads
    corpus = read_corpus(data)
    pairs = sum(map(len, corpus.pairs.values()))
    report(f"{pairs:,} real pairs")
    out.mkdir(parents=True, exist_ok=True)
    training, checkpoint = Training(corpus, plan), out / "checkpoint.safetensors"
    run = json.dumps(asdict(plan) | {"pairs": pairs})
    best_links, best = _resume(training, checkpoint, run) if checkpoint.exists() else (0.0, {})
    while training.step < plan.steps:
        progress = f"loss {training.run_round():.3f}"
        if training.step % _STEPS_A_CHECKPOINT == 0 or training.step == plan.steps:
            links = fmean(training.held_out_links().values() or [0])
            if links >= best_links:
                best_links, best = links, {name: value.clone() for name, value in training.model.state_dict().items()}
            _save(training, checkpoint, run, best_links, best)
            progress += f", links {links:.1%} of held-out pairs"
        report(f"step {training.step:,} of {plan.steps:,}: {progress}")
    training.model.load_state_dict(best)
    return write_whole(out / "encoder.onnx", _exported(training.model))


def _exported(model: WordEncoder) -> bytes:
    axes = {0: torch.export.Dim("words"), 1: torch.export.Dim("length", min=3, max=LONGEST + 2)}
    proto = to_onnx(model, {"letters": torch.ones(7, 11, dtype=torch.int64)}, {"letters": axes}, ["vectors"])
    onnx.helper.set_model_props(proto, {"format": str(MODEL_FORMAT), "alphabet": ALPHABET})
    return bytes(proto.SerializeToString())


def _save(training: Training, path: Path, run: str, best_links: float, best: Tensors) -> None:
    parts = {"model": training.model.state_dict(), "best": best}
    for number, optimiser in enumerate(training.optimisers):
        parts |= {f"{number} {parameter}": state for parameter, state in optimiser.state_dict()["state"].items()}
    tensors = {f"{part}/{name}": value for part, values in parts.items() for name, value in values.items()}
    about = {"format": str(CHECKPOINT_FORMAT), "run": run, "step": str(training.step), "links": repr(best_links)}
    write_whole(path, safetensors.torch.save(tensors, about))


def _resume(training: Training, path: Path, run: str) -> tuple[float, Tensors]:
    try:
        with safetensors.safe_open(path, "pt") as file:
            about, tensors = file.metadata() or {}, safetensors.torch.load_file(path)
    except safetensors.SafetensorError:
        raise InputError(f"{path} is damaged: delete it to start again") from None
    if about.get("format") != str(CHECKPOINT_FORMAT):
        raise InputError(f"{path} has checkpoint format {about.get('format')}, which this Wiresieve cannot read")
    if about["run"] != run:
        raise InputError(f"{path} is from a run with other data or settings: choose another folder, or delete it")

    def part(name: str) -> Tensors:
        return {key.partition("/")[2]: value for key, value in tensors.items() if key.startswith(f"{name}/")}

    training.step = int(about["step"])
    training.model.load_state_dict(part("model"))
    for number, optimiser in enumerate(training.optimisers):
        state = optimiser.state_dict()
        state["state"] = {parameter: part(f"{number} {parameter}") for parameter in state["param_groups"][0]["params"]}
        optimiser.load_state_dict(state)
    return float(about["links"]), part("best")
