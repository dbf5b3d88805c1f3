"""Vectors of words in context, from any Hugging Face encoder or decoder."""

import re
from collections.abc import Iterator, Sequence
from contextlib import nullcontext, suppress
from typing import Self

import numpy as np
import torch
from transformers import PreTrainedModel, PreTrainedTokenizerBase

from curation.errors import UserError
from evaluation.encoders import devices
from evaluation.encoders.checkpoints import Checkpoint
from evaluation.encoders.generic import GenericPath
from evaluation.encoders.loading import load, quiet, text_stack
from evaluation.encoders.messages import first_line
from evaluation.encoders.packed import packed_path
from evaluation.encoders.uses import Use
from evaluation.encoders.windows import Window, batch_windows, make_windows, window_limit

# A CPU's matrix products reach full speed within a few hundred rows; a GPU needs thousands.
CPU_TOKENS_PER_BATCH = 1024
GPU_TOKENS_PER_BATCH = 16384
PROBE = "The old dog slept by the door."
# Each word of these is compared in full and in half precision.
PRECISION_PROBES = (
    PROBE,
    "run",
    "Interest rates rose by 0.25% in March, and (as expected) nobody at the bank would say why!",
    "Sie überquerte den Fluss; 他们 stayed behind.",
    " ".join(["When the rain stopped we walked along the river to buy bread, cheese and a newspaper."] * 4),
)


class Encoder:
    """A use's vector is the mean of `hidden_states[layer]` over the tokens that overlap its span.

    Use an encoder from one thread at a time.
    """

    def __init__(self, checkpoint: Checkpoint, device: str | None = None) -> None:
        self._prepare(checkpoint.name, *load(checkpoint), device)

    @classmethod
    def from_model(cls, model: PreTrainedModel, tokenizer: PreTrainedTokenizerBase, device: str | None = None) -> Self:
        """Wrap a model that is already in memory. It is moved to the device, in float32 and evaluation mode."""
        encoder = cls.__new__(cls)
        encoder._prepare(type(model).__name__, model, tokenizer, device)
        return encoder

    def _prepare(
        self, name: str, model: PreTrainedModel, tokenizer: PreTrainedTokenizerBase, device: str | None
    ) -> None:
        self.name = name
        self.tokenizer = tokenizer
        self.device = device or devices.best_device()
        self.precision = "float32"
        self.tokens_per_batch = CPU_TOKENS_PER_BATCH if self.device == "cpu" else GPU_TOKENS_PER_BATCH
        self.model = text_stack(model).eval()
        try:
            torch.nn.Module.to(self.model, self.device, torch.float32)
        # A build of torch without CUDA says so by assertion.
        except (AssertionError, RuntimeError) as error:
            raise UserError(
                f"Cannot put {name} on {self.device}: {first_line(error)}. Choose a smaller model or another device."
            ) from error
        self.limit = window_limit(self.model, tokenizer)
        try:
            with torch.inference_mode(), quiet():
                # Two rows, so that states laid out by position first cannot pass for states laid out by row first.
                probe = make_windows(tokenizer, [Use(PROBE, 0, len(PROBE))], self.limit) * 2
                self.generic = GenericPath(self.model, probe)
                self.packed = packed_path(self.generic, probe)
        except (AttributeError, IndexError, TypeError, ValueError) as error:
            raise UserError(
                f"{name} gives no hidden states for a plain sentence ({first_line(error)}). "
                "Choose a text encoder or decoder, with its own tokenizer."
            ) from error
        self.layers = self.generic.layers

    def try_half_precision(self) -> None:
        """Do the matrix products in float16 from now on, if that leaves the probes' vectors right at every layer.

        The weights stay in float32, so that a batch which overflows can be done again.
        """
        uses = [Use(text, *word.span()) for text in PRECISION_PROBES for word in re.finditer(r"\w+", text)]
        windows = make_windows(self.tokenizer, uses, self.limit)

        def vectors(half: bool) -> list[np.ndarray]:
            return [*self.by_layer(self._run(windows, None, half)), self._run(windows, self.layers, half)]

        # Some architectures mix types that autocast does not reconcile, and older Macs have no autocast.
        with suppress(RuntimeError):
            if min(map(devices.least_cosine, vectors(half=False), vectors(half=True))) >= devices.LEAST_COSINE:
                self.precision = "float16"

    def batches(self, uses: Sequence[Use], layer: int | None) -> Iterator[tuple[list[int], np.ndarray]]:
        """Yield (indices into `uses`, float32 vectors), each index once. A span with no token gets a row of NaN.

        With no layer, each row holds every layer's vector in turn, which `by_layer` takes apart.
        """
        width = self._width(layer)
        windows = make_windows(self.tokenizer, uses, self.limit)
        placed = {index for window in windows for index in window.targets}
        if unplaced := [index for index in range(len(uses)) if index not in placed]:
            yield unplaced, np.full((len(unplaced), width), np.nan, np.float32)
        for batch in batch_windows(windows, self.tokens_per_batch):
            yield [index for window in batch for index in window.targets], self._vectors(batch, layer)

    def encode(self, uses: Sequence[Use], layer: int) -> np.ndarray:
        vectors = np.empty((len(uses), self._width(layer)), np.float32)
        for indices, batch in self.batches(uses, layer):
            vectors[indices] = batch
        return vectors

    def by_layer(self, vectors: np.ndarray) -> list[np.ndarray]:
        return np.split(vectors, np.cumsum(self.generic.width)[:-1], axis=1)

    def _width(self, layer: int | None) -> int:
        if layer is None:
            return sum(self.generic.width)
        if not 0 <= layer <= self.layers:
            raise UserError(f"{self.name} has no layer {layer}. Choose one from 0 to {self.layers}.")
        return self.generic.width[layer]

    def _vectors(self, windows: list[Window], layer: int | None) -> np.ndarray:
        try:
            if self.precision == "float16" and np.isfinite(vectors := self._run(windows, layer, half=True)).all():
                return vectors
            return self._run(windows, layer, half=False)
        except (RuntimeError, MemoryError) as error:
            if not devices.is_out_of_memory(error):
                raise
            if len(windows) == 1:
                raise UserError(f"{self.name} ran out of memory on {self.device}. Choose a smaller model.") from error
        # Outside the handler, whose traceback keeps the failed batch's tensors alive.
        half = len(windows) // 2
        self.tokens_per_batch = min(self.tokens_per_batch, sum(map(len, windows)) // 2)
        return np.concatenate([self._vectors(windows[:half], layer), self._vectors(windows[half:], layer)])

    @torch.inference_mode()
    def _run(self, windows: list[Window], layer: int | None, half: bool) -> np.ndarray:
        rows: list[int] = []
        starts, first = [], 0
        for window in windows:
            for target in window.targets.values():
                starts.append(len(rows))
                rows.extend(first + position for position in target)
            first += len(window)
        distinct, repeats = torch.tensor(rows).unique(return_inverse=True)
        path = self.packed or self.generic
        with torch.autocast(self.model.device.type, torch.float16) if half else nullcontext():
            states = path.every_layer(windows, distinct) if layer is None else path.states(windows, layer, distinct)
        states = states.float().cpu()
        return torch.nn.functional.embedding_bag(repeats, states, torch.tensor(starts), mode="mean").numpy()
