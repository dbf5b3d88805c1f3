"""Run any Hugging Face inference model over pairs of sentences."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import numpy as np
import torch
from torch import nn
from transformers.models.deberta_v2.modeling_deberta_v2 import DisentangledSelfAttention

from curation.errors import UserError
from evaluation.encoders.checkpoints import Checkpoint
from evaluation.encoders.devices import best_device
from evaluation.encoders.loading import load, text_stack
from evaluation.encoders.messages import first_line
from evaluation.encoders.transformer import CPU_TOKENS_PER_BATCH, GPU_TOKENS_PER_BATCH
from evaluation.encoders.windows import Window, batch_windows, window_limit
from evaluation.pairs.inference import Question, label_order


class Reader:
    """Only inputs of one length are run together, so nothing is padded. Use a reader from one thread at a time."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self.name, self.order = checkpoint.name, label_order(checkpoint)
        model, self.tokenizer = load(checkpoint, classifier=True)
        self.device = best_device()
        self.tokens_per_batch = CPU_TOKENS_PER_BATCH if self.device == "cpu" else GPU_TOKENS_PER_BATCH
        self.model = nn.Module.to(model, self.device).eval()
        self.limit = window_limit(text_stack(model), self.tokenizer)
        self.head = [module for module in model.modules() if isinstance(module, nn.Linear)][-1]
        for module in model.modules():
            if isinstance(module, DisentangledSelfAttention) and module.relative_attention:
                module.register_forward_pre_hook(keep_near_distances, with_kwargs=True)

    def batches(self, questions: Sequence[Question]) -> Iterator[tuple[list[int], np.ndarray]]:
        """Yield (indices into `questions`, their answers), each index once."""
        for _, alike in groupby(sorted(self._windows(questions), key=len, reverse=True), len):
            for batch in batch_windows(list(alike), self.tokens_per_batch):
                yield [index for window in batch for index in window.targets], self._answers(batch)

    def _answers(self, windows: list[Window]) -> np.ndarray:
        try:
            return self._run(windows)
        except (IndexError, ValueError, torch.OutOfMemoryError) as error:
            raise UserError(
                f"{self.name} cannot read these sentences: {first_line(error)}. Choose another model."
            ) from error

    def _windows(self, questions: Sequence[Question]) -> list[Window]:
        if not questions:
            return []
        premises, hypotheses = map(list, zip(*questions, strict=True))
        tokens = self.tokenizer(
            premises, hypotheses, padding=False, truncation=True, max_length=self.limit, split_special_tokens=True
        )
        types = tokens.get("token_type_ids") or [()] * len(questions)
        return [Window(tuple(ids), tuple(types[i]), {i: []}) for i, ids in enumerate(tokens["input_ids"])]

    @torch.inference_mode()
    def _run(self, windows: list[Window]) -> np.ndarray:
        ids = torch.tensor([window.ids for window in windows], device=self.device)
        inputs = {"input_ids": ids, "attention_mask": torch.ones_like(ids)}
        if any(windows[0].types):
            inputs["token_type_ids"] = torch.tensor([window.types for window in windows], device=self.device)
        states: list[torch.Tensor] = []
        with self.head.register_forward_pre_hook(lambda head, given: states.append(given[0])):
            chances = self.model(**inputs).logits.log_softmax(-1)[:, self.order]
        # A decoder's head reads every token, and its answer is the last one's.
        state = states[-1] if states[-1].dim() == 2 else states[-1][:, -1]
        return torch.cat([chances, state], dim=1).cpu().numpy()


def keep_near_distances(attention: Any, args: tuple, kwargs: dict[str, Any]) -> tuple[tuple, dict[str, Any]]:
    """DeBERTa scores each token against 512 distances in every layer, though nine tokens lie at most eight apart.

    Dropping the rest of the table changes no result.
    """
    table = kwargs["rel_embeddings"]
    middle = len(table) // 2
    reach = min(middle, args[0].shape[1])
    attention.pos_ebd_size = reach
    return args, {**kwargs, "rel_embeddings": table[middle - reach : middle + reach]}
